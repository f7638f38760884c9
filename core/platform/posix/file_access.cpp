#include "core/platform/file_access.h"

#include "q3kiln/core/files.h"

#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace q3kiln {

namespace fs = std::filesystem;

std::string pathText(const fs::path& path) {
    return path.native();
}

fs::path pathFromText(std::string_view text) {
    return text;
}

FileStamp stampOf(const fs::path& file) {
    std::error_code missing;
    return {static_cast<std::int64_t>(fs::last_write_time(file, missing).time_since_epoch().count()),
            fs::file_size(file, missing)};
}

void waitUntilReadable(const fs::path& /*file*/) {}

std::error_code replaceFile(const fs::path& from, const fs::path& to) {
    std::error_code error;
    fs::rename(from, to, error);
    return error;
}

FolderInUse::FolderInUse(const fs::path& folder, const std::function<void()>& ifAlone)
    : handle_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    const auto lock = [&](int kind) { return flock(static_cast<int>(handle_), kind | LOCK_NB) == 0; };
    if (lock(LOCK_EX))
        ifAlone();
    // Another run is alone only briefly, but a script may lock the folder for as long as we run.
    constexpr int kPatience = 200;
    for (int i = 0; i < kPatience && !lock(LOCK_SH) && errno == EWOULDBLOCK; ++i)
        usleep(1000);
}

FolderInUse::~FolderInUse() {
    close(static_cast<int>(handle_));
}

} // namespace q3kiln
