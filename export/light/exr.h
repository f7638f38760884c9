#pragma once

#include "q3kiln/core/image.h"

#include <string>

namespace q3kiln {

/// Half-float RGB with ZIP compression. Values stop at 65504, the largest half.
std::string encodeExr(const FloatImage& image);

/// What encodeExr made.
FloatImage decodeExr(std::string_view bytes);

} // namespace q3kiln
