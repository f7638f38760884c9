#pragma once

#include "bsp/lights/level_lights.h"
#include "bsp/lights/light_keys.h"

// What the readers of entities, shaders and worldspawn share.

namespace q3kiln {

/// More copies of one light than this would add time and no smoothness.
constexpr int kMaxLightCopies = 256;

/// Point lights end where they fall to one level. Maps with thousands of them were balanced that way.
constexpr float kPointCutoff = 1;

/// q3map2's point light: at d units it gives intensity * kInverseSquareScale / d^2, and nearer than 16 no more.
constexpr float kInverseSquareScale = 7500;
constexpr Falloff kInverseSquare{.nearest = 16};

/// What worldspawn says for the lights and suns that say nothing themselves.
struct LightDefaults {
    Penumbra point;
    Penumbra sun;
    /// Whether a deviance is taken for the source's radius, in place of making copies.
    bool smoothDeviance = false;
};

/// What a light, a sun or a shader says of its own size: a radius in units, or for a sun, degrees across.
struct SourceSize {
    std::optional<float> size;
    std::optional<float> exponent;
    float deviance = 0; ///< a radius, in units or degrees
    int samples = 1;
};

/// Its size and its exponent.
SourceSize sourceSizeOf(const Entity& keys, bool isSun);
Penumbra penumbraOf(const SourceSize& own, bool isSun, const LightDefaults& defaults);
/// Gives a point or a sun its penumbra or, if it has none, its jitter.
void softenShadows(LightSource& light, const SourceSize& own, const LightDefaults& defaults);

/// A colour that a mapper wrote, made linear if the options say that it is sRGB.
Vec3 writtenColour(const Vec3& colour, const SourceOptions& options);

/// Its name, and whether it asks for a shadow map.
void readNames(const Entity& entity, LightSource& light);

std::vector<LightSource> readShaderSuns(const Level& level, const Assets& assets, const LightDefaults& defaults,
                                        const SourceOptions& options);
std::vector<LightSource> readEntityLights(const Level& level, const LightDefaults& defaults,
                                          const SourceOptions& options, Diagnostics& diagnostics);

} // namespace q3kiln
