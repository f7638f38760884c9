#pragma once

#include "q3kiln/bsp/assets/shader.h"
#include "q3kiln/bsp/entity.h"
#include "q3kiln/light/light_options.h"

#include <optional>

namespace q3kiln {

/// How soft a source's shadows are.
struct Penumbra {
    /// The source's radius: in units, or for a sun, at a distance of one. 0 for a hard shadow.
    float radius = 0;
    float exponent = 1; ///< on the share of the source that shows
    bool operator==(const Penumbra&) const = default;
};

/// What worldspawn says about light.
struct WorldLight {
    Vec3 ambient{0};
    Vec3 minLight{0};
    Vec3 minVertexLight{0};
    Vec3 minGridLight{0};
    float maxLight = 255;
    std::optional<FloodLight> floodLight;
    bool shaderSuns = true;
    /// For the lights and suns that say nothing themselves.
    Penumbra lightPenumbra;
    Penumbra sunPenumbra;
    /// Whether a deviance is taken for the source's radius, in place of making copies.
    bool smoothDeviance = false;
    /// What a ray that leaves the level brings from above the horizon, and from below it.
    std::array<Vec3, 2> environment{};
};

WorldLight worldLight(const Entity& worldspawn, const LightOptions& options);

/// Divided by its largest channel, so that 0 to 1 and 0 to 255 mean the same. Black is white.
Vec3 normalisedColour(const Vec3& colour);

/// A colour that a mapper wrote, made linear if the options say that it is sRGB.
Vec3 writtenColour(const Vec3& colour, const SourceOptions& options);

} // namespace q3kiln
