#pragma once

#include "apps/watch/live_map.h"

namespace q3kiln {

/// What a command does again and again.
struct Watched {
    std::vector<std::filesystem::path> files;
    /// The map that `build` builds, if it is one. Its assets are watched too, and its light is settled in a pause.
    LiveMap* map = nullptr;
    std::function<void(Job&)> build;
    /// Told how each build ended, before the user is.
    std::function<void(const Report&)> onReport = [](const Report&) {};
    /// Whether something else that `build` reads has changed.
    std::function<bool()> poll = [] { return false; };
};

/// Throws Error for a mistyped name of the file or of an asset folder, which no save would mend.
void checkWatchable(const std::filesystem::path& file, const Job& session);

/// Builds at once and after each change, each time as a job of its own, which `session` announces. A build that fails
/// does not end it. It returns at Ctrl+C or SIGTERM, having given up a build that was not yet writing its files.
void watchUntilStopped(const Watched& watched, Job& session);

} // namespace q3kiln
