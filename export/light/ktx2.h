#pragma once

#include "q3kiln/core/math.h"

#include <span>
#include <string>

namespace q3kiln {

/// A KTX 2.0 volume of one level, in uncompressed R8G8B8A8_UNORM. In `texels`, x runs fastest, then y.
std::string encodeKtx2(const IVec3& size, std::span<const Rgba8> texels);

} // namespace q3kiln
