#pragma once

#include <cstdint>
#include <filesystem>

namespace q3kiln {

/// What tells one state of a file from another without reading it.
struct FileStamp {
    std::filesystem::file_time_type written;
    std::uintmax_t size = 0;
    bool operator==(const FileStamp&) const = default;
};

/// A missing file has a fixed stamp that no real file has.
inline FileStamp stampOf(const std::filesystem::path& file) {
    std::error_code missing;
    return {std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing)};
}

} // namespace q3kiln
