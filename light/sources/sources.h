#pragma once

#include "light/scene/bake_scene.h"
#include "light/sources/sky_light.h"
#include "light/sources/world_light.h"
#include "q3kiln/core/diagnostics.h"

#include <vector>

namespace q3kiln {

/// Lights with equal channels are summed together.
struct Channel {
    int style = 0;
    float filterRadius = 0; ///< in units
    IndirectLight indirect;
    auto operator<=>(const Channel&) const = default;
};

inline Channel channelOf(const SkyLight& sky) {
    return {.style = sky.style, .indirect = sky.indirect};
}

/// How a point light fades with distance and angle.
struct Falloff {
    bool linear = false;
    float fade = 1;
    float extraDistance = 0;
    bool byAngle = true;
    float angleScale = 1;
    bool halfLambert = false;
    Vec3 spotAxis{0};
    float spotSlope = 0; ///< the cone's radius for each unit along the axis; 0 for no cone
    bool operator==(const Falloff&) const = default;
};

/// Point lights end where they fall to one level. Maps with thousands of them were balanced that way.
constexpr float kPointCutoff = 1;

/// Shadow rays go to this many points of a small piece of a glowing surface at most.
constexpr int kEmitterPoints = 32;

/// A flat, convex piece of a glowing surface.
struct Emitter {
    std::array<Vec3, 4> corners{}; ///< counter-clockwise from the front; a triangle repeats its last
    Vec3 normal{0, 0, 1};
    float area = 0;
    float radius = 0;
    bool twoSided = false;
    bool operator==(const Emitter&) const = default;
};

/// A large piece may show through a window that a few rays would miss, so it gets this many times the points and rays.
inline int raysFactor(const Emitter& piece) {
    return piece.radius < 48 ? 1 : piece.radius < 128 ? 2 : 8;
}

/// Ends a glow at some distance: its light is multiplied by (1 - (d / distance)^2)^exponent.
struct Reach {
    float distance = 0; ///< 0: no limit
    float exponent = 2;
    float slack = 0; ///< d starts this far from the light's position
    bool operator==(const Reach&) const = default;
};

/// A point light, or a piece of a glowing surface.
struct Light {
    Vec3 position{0};
    Vec3 colour{1}; ///< negative for a light that subtracts
    /// Of a point light, what it gives one unit away; of an emitter, what it gives if it fills the view.
    float strength = 0;
    float cutoff = 0; ///< it gives nothing where it would give no more than this
    float gridCutoff = 0;
    Channel channel;
    bool lightsSurfaces = true;
    bool lightsGrid = true;
    Falloff falloff;
    std::optional<Emitter> emitter;
    Reach reach;
    Penumbra penumbra;
    /// Open points just in front of an emitter, or on the sphere of a light that has a radius, evenly spread however
    /// many of the first are taken.
    std::vector<Vec3> points;
    std::vector<int> clusters;
    bool operator==(const Light&) const = default;
};

struct Sun {
    Vec3 direction{0, 0, 1};     ///< towards it
    Vec3 colour{0};              ///< times its intensity
    const Shader* sky = nullptr; ///< the only sky that lets it in; any, if null
    Channel channel;
    bool lightsSurfaces = true;
    bool lightsGrid = true;
    Penumbra penumbra;
    bool operator==(const Sun&) const = default;
};

struct Sources {
    WorldLight world;
    std::vector<Light> lights;
    std::size_t firstSurfaceLight = 0; ///< the lights before it are entities
    std::vector<Sun> suns;
    std::vector<SkyLight> skies;
    std::size_t firstEnvironment = 0; ///< the skies before it are those of shaders
    /// A bit for each cluster that has a sky face. Empty if the sky may be seen from anywhere.
    std::vector<std::uint8_t> skyClusters;
};

/// What was found in the same scene with the same source options, so that only entities and suns need be read again.
struct EarlierSources {
    const Sources* sources = nullptr;
    bool sameAssets = false;
};

/// Suns and sky light are as `assets` has them, which may be newer than the scene's.
Sources findSources(const BakeScene& scene, const WorldLight& world, const Assets& assets, const LightOptions& options,
                    Diagnostics& diagnostics, const EarlierSources& earlier = {});

void addEntityLights(const BakeScene& scene, const LightOptions& options, Sources& sources, Diagnostics& diagnostics);
void addSurfaceLights(const BakeScene& scene, const LightOptions& options, Sources& sources);

/// Adds `count` suns that share the light of `sun`, spread over a disc of `degrees` in azimuth and elevation.
void addSpreadSun(const Sun& sun, float degrees, int count, Sources& sources);

/// That many suns which together give the light of a sky, closer together where it is brighter. Every fourth of them
/// make an even spread too.
std::vector<Sun> sunsOfSky(const SkyLight& sky, int count);

/// Each once: a sky's suns and skylight count once, however many surfaces it has.
std::vector<const Shader*> skyShaders(const BakeScene& scene);

Vec3 directionTo(const ShaderSun& sun);

Channel channelOf(const Shader& shader, const SourceOptions& options);

/// The colour that a shader glows in.
Vec3 glowColour(const Shader& shader, const BakeScene& scene, const SourceOptions& options);

/// The open point at or next to `point`.
std::optional<Vec3> openPointNear(const Vec3& point, const Solids& solids);

/// Point n of a sequence that spreads evenly over the unit square from its centre (Roberts, 2018).
inline Vec2 spreadPoint(int n) {
    return glm::fract(0.5 + static_cast<double>(n) * DVec2(0.7548776662466927, 0.5698402909980532));
}

/// More copies of one light than this would add time and no smoothness.
constexpr int kMaxLightCopies = 256;

} // namespace q3kiln
