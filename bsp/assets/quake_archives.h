#pragma once

#include "bsp/assets/file_system.h"

namespace q3kiln {

/// A file that is read a piece at a time, by any thread.
struct ArchiveBytes {
    std::filesystem::path path;
    std::size_t size = 0;
    /// Is asked only for what lies within `size`. Throws Error.
    std::function<std::string(std::size_t offset, std::size_t length)> read;
};

/// Throws Error.
ArchiveBytes archiveBytesOf(const std::filesystem::path& file);

// Both throw Error if the file is cut short or its directory is damaged.

/// A WAD2's or WAD3's textures as textures/NAME.mip, or NAME.hlmip if they carry a palette; and its own palette, if it
/// has one, as gfx/palette.lmp.
std::unique_ptr<FileSource> openWad(ArchiveBytes bytes);
std::unique_ptr<FileSource> openPak(ArchiveBytes bytes);

} // namespace q3kiln
