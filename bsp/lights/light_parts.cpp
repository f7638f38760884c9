#include "bsp/lights/light_parts.h"

#include <algorithm>

namespace q3kiln {
namespace {

constexpr float kWidestSun = 120;
constexpr float kLargestRadius = 4096;
constexpr float kLeastExponent = 0.05F;
constexpr float kMostExponent = 20;

/// The Penumbra::radius of a sun that is so many degrees across.
float sunRadius(float degrees) {
    return static_cast<float>(std::tan(std::min(degrees, kWidestSun) / 2 * kRadiansPerDegree));
}

} // namespace

SourceSize sourceSizeOf(const Entity& keys, bool isSun) {
    return {amountKey(keys, {isSun ? "_sourceangle" : "_sourceradius"}), amountKey(keys, {"_shadowexponent"}),
            amountKey(keys, {"_deviance", "_deviation", "_jitter"}).value_or(0),
            static_cast<int>(nonZeroKey(keys, {"_samples"}, 1))};
}

Penumbra penumbraOf(const SourceSize& own, bool isSun, const LightDefaults& defaults) {
    Penumbra penumbra = isSun ? defaults.sun : defaults.point;
    if (own.size || (defaults.smoothDeviance && own.deviance > 0))
        penumbra.radius = isSun ? sunRadius(own.size.value_or(2 * own.deviance))
                                : std::min(own.size.value_or(own.deviance), kLargestRadius);
    if (own.exponent > 0.0F)
        penumbra.exponent = std::clamp(*own.exponent, kLeastExponent, kMostExponent);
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

float nonZeroKey(const Entity& entity, KeyNames keys, float otherwise) {
    const auto value = static_cast<float>(std::clamp(entity.number(keys).value_or(0), -1e9, 1e9));
    return value != 0 ? value : otherwise;
}

std::optional<float> amountKey(const Entity& entity, KeyNames keys) {
    const std::optional<double> value = entity.number(keys);
    return value ? std::optional(static_cast<float>(std::clamp(*value, 0.0, 1e6))) : std::nullopt;
}

} // namespace q3kiln
