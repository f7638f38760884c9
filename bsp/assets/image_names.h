#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace q3kiln {

constexpr std::string_view kWalExtension = ".wal";
/// A texture of a WAD, in the game's palette or with its own.
constexpr std::string_view kMipExtension = ".mip";
constexpr std::string_view kHalfLifeMipExtension = ".hlmip";

enum class ImageFamily {
    Quake3,   ///< what that engine reads
    Other,    ///< of true colour too
    Paletted, ///< Quake's, Quake 2's and Half-Life's own
    Unread,   ///< scripts name them, and another file stands in
};

/// In lower case, with their dots, in the order in which they are tried.
std::vector<std::string> imageExtensions(ImageFamily family);

/// `name` without its extension, if that is one of an image; with `onlyRead`, of one that can be read.
std::string_view withoutImageExtension(std::string_view name, bool onlyRead = false);

/// The names that a texture's file may have, without extension: its own first, then those that tools which unpack or
/// build WADs use, since no file name may hold the * of a liquid.
std::vector<std::string> fileStemsOf(const std::string& texture);

/// Ends the stem of a loose image whose colours may be fullbright.
constexpr std::string_view kFullbrightMark = "_fbr";

} // namespace q3kiln
