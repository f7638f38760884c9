#pragma once

#include "q3kiln/core/math.h"

#include <compare>

namespace q3kiln {

/// Light that comes from every direction in which a point is open, in full from `distance` on.
struct FloodLight {
    Vec3 colour{0.94F, 0.94F, 1};
    float distance = 1024;
    float intensity = 128;
    float directionScale = 1; ///< how much it counts in the direction that light comes from
    bool operator==(const FloodLight&) const = default;
};

/// What becomes of a source's light before it bounces.
struct IndirectLight {
    float scale = 1;
    float saturation = 1;
    auto operator<=>(const IndirectLight&) const = default;
};

} // namespace q3kiln
