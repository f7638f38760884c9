#include "q3kiln/apps/view/file_watch.h"

#include <utility>

namespace q3kiln {

FileWatch::FileWatch(std::vector<std::filesystem::path> files) : files_(std::move(files)), last_(stamps()) {}

bool FileWatch::poll() {
    std::vector<Stamp> now = stamps();
    if (now == last_)
        return std::exchange(changed_, false);
    last_ = std::move(now);
    changed_ = true;
    return false;
}

std::vector<FileWatch::Stamp> FileWatch::stamps() const {
    std::vector<Stamp> stamps;
    stamps.reserve(files_.size());
    // For a missing file, both calls give a fixed value that no real file has.
    std::error_code missing;
    for (const std::filesystem::path& file : files_)
        stamps.push_back({std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing)});
    return stamps;
}

} // namespace q3kiln
