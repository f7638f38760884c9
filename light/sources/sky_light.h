#pragma once

#include "q3kiln/bsp/assets/assets.h"

#include <array>
#include <optional>

namespace q3kiln {

/// A colour that changes smoothly with direction: a quadratic in its components, which holds nearly all of a
/// cosine-weighted mean (Ramamoorthi and Hanrahan, 2001).
struct DomeColour {
    static constexpr int kTerms = 10;
    std::array<Vec4, kTerms> weights{}; ///< the colour is rgb / a

    static std::array<float, kTerms> termsOf(const Vec3& d) {
        return {1, d.x, d.y, d.z, d.x * d.x, d.y * d.y, d.z * d.z, d.x * d.y, d.y * d.z, d.z * d.x};
    }
    Vec3 towards(const Vec3& direction) const {
        const std::array<float, kTerms> terms = termsOf(direction);
        Vec4 colour{0};
        for (int term = 0; term < kTerms; ++term)
            colour += weights[term] * terms[term];
        return glm::max(Vec3(colour), 0.0F) / glm::max(colour.a, 1e-3F);
    }
};

/// q3map_skylight as a smooth dome with the same total, and the same bias to the zenith, as the rings of equal suns
/// that define it.
struct SkyLight {
    static constexpr int kBands = 128;
    /// By the height of the direction, from -1 to 1: what a surface would get if it saw this all round.
    std::array<float, kBands> strength{};
    DomeColour colour;
    int style = 0;
    const Shader* sky = nullptr; ///< the only sky that lets it in; any, if null
    IndirectLight indirect;

    Vec3 towards(const Vec3& direction) const {
        const int band = glm::clamp(static_cast<int>((direction.z + 1) * (kBands / 2.0F)), 0, kBands - 1);
        return strength[band] * colour.towards(direction);
    }
};

/// All but its colour.
SkyLight makeSkyLight(const ShaderSkyLight& directive, float scale);

/// The sky box's cosine-weighted mean around each direction, scaled so that the brightest channel on the dome is 1.
/// Nothing unless all six of its images load.
std::optional<DomeColour> skyBoxColour(const Shader& shader, const ShaderSkyLight& directive, const Assets& assets,
                                       bool srgb);

} // namespace q3kiln
