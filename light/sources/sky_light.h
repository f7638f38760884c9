#pragma once

#include "q3kiln/bsp/assets/assets.h"

#include <array>
#include <optional>

namespace q3kiln {

/// Colours along +X -X +Y -Y +Z -Z, blended by the squares of a direction's components.
using ColourCube = std::array<Vec3, 6>;

inline Vec3 colourTowards(const ColourCube& cube, const Vec3& direction) {
    const Vec3 weights = direction * direction;
    return weights.x * cube[direction.x < 0 ? 1 : 0] + weights.y * cube[direction.y < 0 ? 3 : 2] +
           weights.z * cube[direction.z < 0 ? 5 : 4];
}

/// q3map_skylight as a smooth dome with the same total, and the same bias to the zenith, as the rings of equal suns
/// that define it.
struct SkyLight {
    static constexpr int kBands = 128;
    /// By the height of the direction, from -1 to 1: what a surface would get if it saw this all round.
    std::array<float, kBands> strength{};
    ColourCube colours{};
    const Shader* sky = nullptr; ///< the only sky that lets it in; any, if null

    Vec3 towards(const Vec3& direction) const {
        const int band = glm::clamp(static_cast<int>((direction.z + 1) * (kBands / 2.0F)), 0, kBands - 1);
        return strength[band] * colourTowards(colours, direction);
    }
};

/// All but its colours.
SkyLight makeSkyLight(const ShaderSkyLight& directive, float scale);

/// The sky box's mean around each axis, scaled so that the brightest channel on the dome is 1. Nothing unless all six
/// of its images load.
std::optional<ColourCube> skyBoxColours(const Shader& shader, const ShaderSkyLight& directive, const Assets& assets,
                                        bool srgb);

} // namespace q3kiln
