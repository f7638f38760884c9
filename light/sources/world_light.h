#pragma once

#include "q3kiln/bsp/assets/shader.h"
#include "q3kiln/bsp/entity.h"
#include "q3kiln/light/light_options.h"

#include <optional>

namespace q3kiln {

/// What worldspawn says about light.
struct WorldLight {
    Vec3 ambient{0};
    Vec3 minLight{0};
    Vec3 minVertexLight{0};
    Vec3 minGridLight{0};
    float maxLight = 255;
    std::optional<FloodLight> floodLight;
    bool shaderSuns = true;
};

WorldLight worldLight(const Entity& worldspawn, const LightOptions& options);

/// `options` with worldspawn's _bounces and _bouncescale applied.
LightOptions withWorldBounce(LightOptions options, const Entity& worldspawn);

/// Divided by its largest channel, so that 0 to 1 and 0 to 255 mean the same. Black is white.
Vec3 normalisedColour(const Vec3& colour);

/// A colour that a mapper wrote, made linear if the options say that it is sRGB.
Vec3 writtenColour(const Vec3& colour, const SourceOptions& options);

} // namespace q3kiln
