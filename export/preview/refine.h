#pragma once

#include "q3kiln/core/image.h"

#include <array>
#include <vector>

namespace q3kiln {

struct LitCorner {
    Vec3 position{0};
    Vec3 normal{0};
    Vec2 st{0};
    Vec2 lightmapUv{0};
    Vec3 light{0}; ///< encoded, from 0 to 1
};

struct LitTriangles {
    /// If null, the corners have all the light that there is.
    const Image* lightmap = nullptr;
    std::vector<std::array<LitCorner, 3>> triangles;
};

/// Takes the corners' light from the lightmaps, and cuts triangles until what is interpolated between the corners is
/// within `tolerance` of the lightmap, or they are about a luxel long. An edge is cut in every triangle that has it, so
/// no crack opens.
void refineToLight(std::vector<LitTriangles>& parts, float tolerance);

} // namespace q3kiln
