#pragma once

#include "q3kiln/core/math.h"

#include <array>

namespace q3kiln {

/// Light as a function of a surface's normal, in levels: the weights of harmonicsOf().
using Harmonics = std::array<Vec3, 9>;

/// The first weight of light that gives every normal one level: the square root of 4 pi.
constexpr float kEvenLight = 3.544908F;

/// The real spherical harmonics of bands 0 to 2 at a unit vector.
inline std::array<float, 9> harmonicsOf(const Vec3& d) {
    return {0.282095F,
            0.488603F * d.y,
            0.488603F * d.z,
            0.488603F * d.x,
            1.092548F * d.x * d.y,
            1.092548F * d.y * d.z,
            0.315392F * (3 * d.z * d.z - 1),
            1.092548F * d.x * d.z,
            0.546274F * (d.x * d.x - d.y * d.y)};
}

/// It may dip below zero on the far side from a strong light.
inline Vec3 lightFacing(const Harmonics& light, const Vec3& normal) {
    const std::array<float, 9> terms = harmonicsOf(normal);
    Vec3 sum{0};
    for (std::size_t term = 0; term < terms.size(); ++term)
        sum += light[term] * terms[term];
    return sum;
}

} // namespace q3kiln
