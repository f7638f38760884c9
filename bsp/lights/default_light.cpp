#include "bsp/lights/default_light.h"

#include <algorithm>
#include <fmt/core.h>

namespace q3kiln {
namespace {

/// Strengths that show a lit floor near its texture's own brightness, and shade at a little over half of that.
struct Strengths {
    float sun;
    float sky;
    float fillUnderSky;
    float fillIndoors;
    float ambient;
};
constexpr Strengths kSummedEncoded{34, 8, 22, 36, 6};
constexpr Strengths kSummedLinear{56, 7, 12, 28, 1.5F};

/// What a surface with no image reflects. As white, it would multiply a closed room's fill many times.
constexpr float kUnknownAlbedo = 0.3F;
constexpr float kFillDistance = 192;
constexpr Vec3 kSunColour{1, 0.95F, 0.86F};
constexpr Vec3 kSkyColour{0.7F, 0.85F, 1};
/// Off every axis, so that the walls of a box each get their own shade.
constexpr double kSunAzimuth = 215;
constexpr double kSunElevation = 50;
constexpr float kSunRadius = 0.02F;

bool seesSky(const Level& level, const Assets& assets) {
    return (level.source && !level.source->sealed) || std::ranges::any_of(level.surfaces, [&](const Surface& surface) {
               const LevelShader& stored = level.shaders[surface.shader];
               return (surfaceFlagsOf(stored, assets.shader(stored.name)) & surface_flags::kSky) != 0;
           });
}

} // namespace

bool isDark(const Level& level, const LevelLights& lights) {
    const auto hasOwnLight = [](const Surface& surface) {
        return largest(surface.bake.ambient.value_or(Vec3{0})) > 0 ||
               largest(surface.bake.minLight.value_or(Vec3{0})) > 0;
    };
    return lights.sources.empty() && !lights.floodLight &&
           largest(lights.ambient + lights.floor + lights.limits.minLight) <= 0 &&
           std::ranges::none_of(level.surfaces, hasOwnLight);
}

void addDefaultLight(const Level& level, const Assets& assets, LevelLights& lights, Diagnostics& diagnostics) {
    const bool open = seesSky(level, assets);
    diagnostics.note(
        fmt::format("{}, so it gets {}; add lights, or give worldspawn _defaultlight -1",
                    isDark(level, lights) ? "nothing in the map gives light" : "the map's light is incomplete",
                    open ? "a default sun and sky" : "an even fill"));
    const Strengths& strengths = lights.limits.gamma > 1.5F ? kSummedLinear : kSummedEncoded;
    if (!lights.bounce.grey && !lights.linearTextures)
        lights.bounce.grey = kUnknownAlbedo;
    lights.ambient = glm::max(lights.ambient, strengths.ambient);
    if (!lights.floodLight)
        lights.floodLight = {Vec3{1}, kFillDistance, open ? strengths.fillUnderSky : strengths.fillIndoors};
    const auto isSun = [](const LightSource& light) { return std::holds_alternative<SunShape>(light.shape); };
    if (!open || std::ranges::any_of(lights.sources, isSun))
        return;
    DomeShape sky;
    std::fill(sky.bands.begin() + DomeShape::kBands / 2, sky.bands.end(), 1);
    lights.sources.push_back({.shape = sky, .colour = kSkyColour, .strength = strengths.sky});
    lights.sources.push_back(
        {.shape = SunShape{directionOf(kSunAzimuth * kRadiansPerDegree, kSunElevation * kRadiansPerDegree)},
         .colour = kSunColour,
         .strength = strengths.sun,
         .penumbra = {kSunRadius}});
}

} // namespace q3kiln
