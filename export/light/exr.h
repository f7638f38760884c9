#pragma once

#include "q3kiln/core/image.h"

#include <string>

namespace q3kiln {

/// Half-float RGB with ZIP compression. Values stop at 65504, the largest half.
std::string encodeExr(const FloatImage& image);

} // namespace q3kiln
