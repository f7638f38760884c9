#pragma once

#include "q3kiln/core/image.h"

#include <optional>

namespace q3kiln {

/// The header of a DirectDraw Surface, of which only the first and largest image is read.
struct DdsHeader {
    IVec2 size{0};
    std::size_t fileBytes = 0; ///< up to the end of that image
};

/// Nothing if the file is not a DDS. Throws Error, naming `name`, unless it holds DXT1, DXT3, DXT5 or bytes of RGB.
std::optional<DdsHeader> readDdsHeader(std::string_view bytes, const std::string& name);

/// The file must be as long as its header says.
Image decodeDds(std::string_view bytes, const IVec2& size);

} // namespace q3kiln
