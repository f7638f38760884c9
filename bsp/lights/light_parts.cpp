#include "bsp/lights/light_parts.h"

#include <algorithm>

namespace q3kiln {
namespace {

constexpr float kWidestSun = 120;
constexpr float kLargestRadius = 4096;
constexpr double kLeastExponent = 0.05;
constexpr double kMostExponent = 20;

// clang-format off
constexpr Key kSoftShadowKeys[] = {
    {.names = "_sourceradius", .label = "Source radius", .range = {0, kLargestRadius},
     .help = "Makes a point or spot light a ball of this radius, whose shadows are sharp at contact and soften with "
             "distance. On worldspawn it is the default for all lights."},
    {.names = "_sourceangle", .label = "Sun's angle", .range = {0, kWidestSun},
     .help = "How many degrees across a sun is; the real one is 0.5. Wider gives softer shadows. On worldspawn it is "
             "the default for all suns."},
    {.names = "_shadowexponent", .label = "Shadow exponent", .range = {kLeastExponent, kMostExponent},
     .ignored = Ignored::NotPositive,
     .help = "With a radius or an angle: above 1 the penumbra is darker, below 1 lighter. On worldspawn it is the "
             "default for all sources."},
};
// clang-format on

consteval const Key& softShadowKey(std::string_view name) {
    return keyIn(kSoftShadowKeys, name);
}

/// The Penumbra::radius of a sun that is so many degrees across.
float sunRadius(float degrees) {
    return static_cast<float>(std::tan(std::min(degrees, kWidestSun) / 2 * kRadiansPerDegree));
}

} // namespace

std::span<const Key> softShadowKeys() {
    return kSoftShadowKeys;
}

SourceSize sourceSizeOf(const Entity& keys, bool isSun) {
    const Key& size = isSun ? softShadowKey("_sourceangle") : softShadowKey("_sourceradius");
    return {size.given(keys), softShadowKey("_shadowexponent").given(keys)};
}

Penumbra penumbraOf(const SourceSize& own, bool isSun, const LightDefaults& defaults) {
    Penumbra penumbra = isSun ? defaults.sun : defaults.point;
    if (own.size || (defaults.smoothDeviance && own.deviance > 0))
        penumbra.radius = isSun ? sunRadius(own.size.value_or(2 * own.deviance))
                                : std::min(own.size.value_or(own.deviance), kLargestRadius);
    if (own.exponent > 0.0F)
        penumbra.exponent = std::clamp<float>(*own.exponent, kLeastExponent, kMostExponent);
    return penumbra;
}

void softenShadows(LightSource& light, const SourceSize& own, const LightDefaults& defaults) {
    light.penumbra = penumbraOf(own, std::holds_alternative<SunShape>(light.shape), defaults);
    if (own.deviance > 0 && light.penumbra.radius <= 0)
        light.jitter = {own.deviance, std::clamp(own.samples, 1, kMaxLightCopies)};
}

Vec3 writtenColour(const Vec3& colour, const SourceOptions& options) {
    if (!options.srgbColours)
        return colour;
    const Vec3 unit = largest(colour) > 1 ? normalisedColour(colour) : colour;
    return {srgbToLinear(unit.r), srgbToLinear(unit.g), srgbToLinear(unit.b)};
}

} // namespace q3kiln
