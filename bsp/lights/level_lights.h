#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/bsp/source_options.h"
#include "q3kiln/core/lights.h"

// The one reader of a level's lights: its entities, its shaders and its worldspawn.

namespace q3kiln {

/// How summed light is stored.
struct LightLimits {
    /// Light L is stored as 64 (L / 64)^(1 / gamma). The floors come before that, and the ceiling after.
    float gamma = 1;
    Vec3 minLight{0};
    Vec3 minVertexLight{0};
    Vec3 minGridLight{0};
    float maxLight = 255;
};

/// A MeshShape names a surface of the level, and a sky is one of materialNumbers().
struct LevelLights : Lights {
    LightLimits limits;
    /// The share of its light that a white surface sends back. The default is q3map2's.
    float whiteReflectance = 140.625F / 255;
    bool linearTextures = false; ///< whether images are decoded from sRGB before they reflect light
    std::string shadowMaps;      ///< the names of the lights that worldspawn wants shadow maps of
    /// Empty, or for each surface its own floor on light, if it has one.
    std::vector<std::optional<Vec3>> surfaceFloors;
};

struct LightReadOptions : SourceOptions {
    /// Drop what one piece of a glowing surface gives below one level.
    bool dropFaintOnSurfaces = false;
    bool dropFaintInVolume = false;
    /// Floodlight with default settings, if the level asks for none.
    bool floodLight = false;

    bool operator==(const LightReadOptions&) const = default;
};

/// Sky domes and glowing surfaces. No entity has a say in them, and they may take images to read, so they are worth
/// keeping while a level's entities are edited.
std::vector<LightSource> readShaderLights(const Level& level, const Assets& assets, const LightReadOptions& options);

/// All the lights, beginning with what readShaderLights gave.
LevelLights readLights(const Level& level, const Assets& assets, const LightReadOptions& options,
                       std::vector<LightSource> shaderLights, Diagnostics& diagnostics);

inline LevelLights readLights(const Level& level, const Assets& assets, const LightReadOptions& options,
                              Diagnostics& diagnostics) {
    return readLights(level, assets, options, readShaderLights(level, assets, options), diagnostics);
}

/// Those of `level.source`, or else those among its entities. LightSource::entity counts along them.
std::vector<SourceEntity> lightEntities(const Level& level);

/// For each of the level's shaders, the first that has the same script.
std::vector<int> materialNumbers(const Level& level, const Assets& assets);

/// Another compiler may have had scripts that we lack, so the flags that it stored count too.
inline std::uint32_t surfaceFlagsOf(const LevelShader& stored, const Shader& script) {
    return stored.surfaceFlags | script.surfaceFlags;
}

} // namespace q3kiln
