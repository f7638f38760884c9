#pragma once

#include "core/platform/file_access.h"

#include <filesystem>
#include <vector>

namespace q3kiln {

/// Notices that files have been written, made or removed. It polls, which works alike on every system, on network
/// folders, and for editors that save by renaming.
class FileWatch {
public:
    /// Takes the files as they are now for unchanged. They need not exist.
    explicit FileWatch(std::vector<std::filesystem::path> files);

    /// True once for each change, at the first call that finds the files as the call before it did. So the time
    /// between calls is how long a writer must have paused.
    bool poll();

private:
    std::vector<FileStamp> stamps() const;

    std::vector<std::filesystem::path> files_;
    std::vector<FileStamp> last_;
    bool changed_ = false;
};

} // namespace q3kiln
