#pragma once

namespace q3kiln {

/// For a program's main, after any handlers of its own are set. From then on, SIGINT, SIGTERM and SIGHUP wait until
/// writeFile and writeFiles have removed their temporary files or put them all in place, and a limit on the size of
/// files is an error like a full disk.
void stopOnlyBetweenWrites();

/// While one exists, those signals are held back. The last to end lets them through.
class StopsHeld {
public:
    StopsHeld();
    StopsHeld(const StopsHeld&) = delete;
    StopsHeld& operator=(const StopsHeld&) = delete;
    ~StopsHeld();

    /// Whether one is waiting.
    static bool stopIsDue();
};

} // namespace q3kiln
