#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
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

/// Marks a folder as being written to. The mark dies with its process.
class FolderInUse {
public:
    /// Calls `ifAlone` if nobody else has marked it, and lets nobody do so meanwhile.
    FolderInUse(const std::filesystem::path& folder, const std::function<void()>& ifAlone);
    FolderInUse(const FolderInUse&) = delete;
    FolderInUse& operator=(const FolderInUse&) = delete;
    ~FolderInUse();

private:
    std::intptr_t handle_;
};

} // namespace q3kiln
