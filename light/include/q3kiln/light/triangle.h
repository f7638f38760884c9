#pragma once

#include "q3kiln/core/math.h"

#include <array>

namespace q3kiln {

/// Counter-clockwise, seen from the front.
using Triangle = std::array<Vec3, 3>;

/// Twice the area, along the normal.
inline Vec3 areaVector(const Triangle& triangle) {
    return glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
}

inline Vec3 triangleNormal(const Triangle& triangle) {
    return unitOr(areaVector(triangle), Vec3{0, 0, 1});
}

} // namespace q3kiln
