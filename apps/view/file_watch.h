#pragma once

#include <cstdint>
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
    struct Stamp {
        std::filesystem::file_time_type written;
        std::uintmax_t size = 0;
        bool operator==(const Stamp&) const = default;
    };
    std::vector<Stamp> stamps() const;

    std::vector<std::filesystem::path> files_;
    std::vector<Stamp> last_;
    bool changed_ = false;
};

} // namespace q3kiln
