#pragma once

#include "q3kiln/core/image.h"

#include <vector>

namespace q3kiln {

/// A box of texels, with 1 for each that is needed. Other footprints may take the rest.
struct Footprint {
    BasicImage<std::uint8_t> texels;
    bool mayTurn = true;
};

/// Where a box of texels lies on a page, upright or transposed.
struct Placement {
    int page = -1;
    IVec2 corner{0}; ///< where its first texel is
    IVec2 right{1, 0};
    IVec2 down{0, 1};

    IVec2 at(const IVec2& texel) const { return corner + right * texel.x + down * texel.y; }
    Vec2 at(const Vec2& texel) const { return Vec2(corner) + Vec2(right) * texel.x + Vec2(down) * texel.y; }
};

/// Interlocks footprints, none larger than a page and none empty, on as few square pages as it can.
std::vector<Placement> packFootprints(const std::vector<Footprint>& footprints, int pageSize);

} // namespace q3kiln
