#pragma once

#include "q3kiln/core/image.h"

#include <optional>

namespace q3kiln {

/// The palette indices of an 8-bit PCX or BMP, whatever its colours; nothing for any other file. Throws Error, naming
/// `name`, if it is damaged.
std::optional<BasicImage<std::uint8_t>> decodeIndices(std::string_view bytes, const std::string& name);

} // namespace q3kiln
