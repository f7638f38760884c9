#pragma once

#include "q3kiln/core/image.h"

#include <vector>

namespace q3kiln {

/// A level's light before it is clamped and rounded, in the units of lightmap bytes.
struct Lighting {
    std::vector<FloatImage> lightmaps; ///< as Level::lightmaps
};

} // namespace q3kiln
