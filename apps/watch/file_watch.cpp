#include "apps/watch/file_watch.h"

#include <utility>

namespace q3kiln {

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
