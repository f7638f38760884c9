#include "core/platform/file_access.h"

#include "q3kiln/core/files.h"

#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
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

LockFile::LockFile(fs::path file)
    : file_(std::move(file)), handle_(open(file_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666)) {
    // NFS locks only what is open for writing, but the file may be another user's.
    if (handle_ < 0)
        handle_ = open(file_.c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    const auto descriptor = static_cast<int>(handle_);
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
        state_ = errno == EWOULDBLOCK ? State::Busy : State::Unavailable;
        return;
    }
    // The last holder may have removed the file since it was opened.
    struct stat locked{};
    struct stat named{};
    const bool same =
        fstat(descriptor, &locked) == 0 && stat(file_.c_str(), &named) == 0 && locked.st_ino == named.st_ino;
    state_ = same ? State::Held : State::Busy;
}

LockFile::~LockFile() {
    if (state_ != State::Busy && handle_ >= 0)
        unlink(file_.c_str());
    close(static_cast<int>(handle_));
}

} // namespace q3kiln
