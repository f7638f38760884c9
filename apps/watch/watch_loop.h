#pragma once

#include "q3kiln/apps/commands.h"

namespace q3kiln {

/// What a command does again and again.
struct Watched {
    std::vector<std::filesystem::path> files;
    /// Asked between builds: whether something besides the files calls for one.
    std::function<bool()> poll;
    std::function<void(Job&)> build;
    /// Told how each build ended, before the user is.
    std::function<void(const Report&)> onReport = [](const Report&) {};
};

/// Throws Error for a mistyped name of the file or of an asset folder, which no save would mend.
void checkWatchable(const std::filesystem::path& file, const Job& session);

/// Builds at once and after each change, each time as a job of its own, which `session` announces. A build that fails
/// does not end it. It returns at Ctrl+C or SIGTERM, having given up a build that was not yet writing its files.
void watchUntilStopped(const Watched& watched, Job& session);

} // namespace q3kiln
