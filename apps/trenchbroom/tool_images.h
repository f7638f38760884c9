#pragma once

#include "q3kiln/core/image.h"

namespace q3kiln {

/// A 64 x 64 tool texture. Each word of `label`, up to seven capitals, gets a line.
Image labelledTile(const std::string& label, const Rgb8& colour);

/// 32 x 32, the size that TrenchBroom shows.
Image kilnIcon();

} // namespace q3kiln
