#pragma once

namespace q3kiln {

/// For a program's main, after any handlers of its own are set. From then on, Ctrl+C, SIGTERM and the closing of its
/// terminal wait until writeFile and writeFiles have removed their temporary files or put them all in place, and a
/// limit on the size of files is an error like a full disk.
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

/// While one exists, the first Ctrl+C or SIGTERM only asks for a stop. A second ends the process.
class StopRequest {
public:
    StopRequest();
    StopRequest(const StopRequest&) = delete;
    StopRequest& operator=(const StopRequest&) = delete;
    ~StopRequest();

    static bool isMade();
};

/// From now on, SIGTERM prints this line to standard error and exits with that status. The text must outlive main.
void explainTermination(const char* line, int status);

} // namespace q3kiln
