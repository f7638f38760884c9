#pragma once

#include "q3kiln/core/math.h"

#include <array>
#include <cmath>

namespace q3kiln {

// Points and directions that spread evenly. None is random, so no result depends on the order of the work.

/// Point n of a sequence that spreads evenly over the unit square from its centre (Roberts, 2018).
inline Vec2 spreadPoint(int n) {
    return glm::fract(0.5 + static_cast<double>(n) * DVec2(0.7548776662466927, 0.5698402909980532));
}

/// The same for the unit cube.
inline DVec3 spreadInCube(int n) {
    return glm::fract(0.5 + static_cast<double>(n) * DVec3(0.8191725134, 0.6710436067, 0.5497004779));
}

constexpr int kSpherePoints = 512;

/// Points of the unit sphere, evenly spread however many of the first are taken. If each counts by its cosine with
/// the line of sight, they fill the disc that the sphere shows evenly too.
const std::array<Vec3, kSpherePoints>& spherePoints();

/// One of `count` directions that spread evenly over the sphere.
Vec3 sphereDirection(int ray, int count);

/// The direction, about +Z, of one of the `count` rays of a phase. The four phases together make a Fibonacci spiral
/// with the density of the cosine, and the first quarter of each phase's rays is spread evenly too.
Vec3 gatherDirection(int phase, int ray, int count);

/// Two unit vectors across a unit normal, without a branch (Duff et al., 2017). They are axes if the normal is one.
inline std::array<Vec3, 2> tangentsOf(const Vec3& normal) {
    const float sign = std::copysign(1.0F, normal.z + 1e-3F);
    const float a = -1 / (sign + normal.z);
    const float b = normal.x * normal.y * a;
    return {Vec3{1 + sign * normal.x * normal.x * a, sign * b, -sign * normal.x},
            Vec3{b, sign + normal.y * normal.y * a, -normal.y}};
}

} // namespace q3kiln
