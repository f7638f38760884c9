#include "apps/watch/file_watch.h"

#include <utility>

namespace q3kiln {

FileStamp stampOf(const std::filesystem::path& file) {
    std::error_code missing;
    return {std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing)};
}

FileWatch::FileWatch(std::vector<std::filesystem::path> files) : files_(std::move(files)), last_(stamps()) {}

bool FileWatch::poll() {
    std::vector<FileStamp> now = stamps();
    if (now == last_)
        return std::exchange(changed_, false);
    last_ = std::move(now);
    changed_ = true;
    return false;
}

std::vector<FileStamp> FileWatch::stamps() const {
    std::vector<FileStamp> stamps;
    stamps.reserve(files_.size());
    for (const std::filesystem::path& file : files_)
        stamps.push_back(stampOf(file));
    return stamps;
}

} // namespace q3kiln
