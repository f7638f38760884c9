#pragma once

#include <cstdint>
#include <filesystem>
#include <system_error>

// pathText and pathFromText, of q3kiln/core/files.h, are defined beside these.

namespace q3kiln {

/// What tells one state of a file from another without reading it.
struct FileStamp {
    std::int64_t written = 0; ///< in the system's finest unit
    std::uintmax_t size = 0;
    bool operator==(const FileStamp&) const = default;
};

/// A missing file has a fixed stamp that no real file has.
FileStamp stampOf(const std::filesystem::path& file);

/// On Windows, an editor or a virus scanner that has a file open can keep others from reading or replacing it. These
/// two wait up to two seconds for it to let go.
void waitUntilReadable(const std::filesystem::path& file);
std::error_code replaceFile(const std::filesystem::path& from, const std::filesystem::path& to);

/// A file that one holder at a time has locked, and that is removed with the lock. The lock dies with its process.
class LockFile {
public:
    enum class State { Held, Busy, Unavailable };

    /// It does not wait. A folder that cannot be written to, or cannot lock, makes it Unavailable.
    explicit LockFile(std::filesystem::path file);
    LockFile(const LockFile&) = delete;
    LockFile& operator=(const LockFile&) = delete;
    ~LockFile();

    State state() const { return state_; }

private:
    std::filesystem::path file_;
    std::intptr_t handle_ = -1;
    State state_ = State::Unavailable;
};

} // namespace q3kiln
