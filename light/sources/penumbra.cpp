#include "light/sources/penumbra.h"

#include "bsp/light_keys.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

constexpr float kWidestSun = 120;
constexpr float kLargestRadius = 4096;
constexpr float kLeastExponent = 0.05F;
constexpr float kMostExponent = 20;

} // namespace

const std::array<Vec3, kSpherePoints>& spherePoints() {
    static const auto kPoints = [] {
        std::array<Vec3, kSpherePoints> points{};
        for (int index = 0; index < kSpherePoints; ++index) {
            const DVec2 unit = spreadPoint(index + 1);
            const double height = 2 * unit.x - 1;
            const double angle = 2 * std::numbers::pi * unit.y;
            points[index] = DVec3(DVec2(std::cos(angle), std::sin(angle)) * std::sqrt(1 - height * height), height);
        }
        return points;
    }();
    return kPoints;
}

float sunRadius(float degrees) {
    return static_cast<float>(std::tan(std::min(degrees, kWidestSun) / 2 * kRadiansPerDegree));
}

SourceSize sourceSizeOf(const Entity& keys, bool isSun) {
    using namespace light_keys;
    return {amountOf(keys, {isSun ? "_sourceangle" : "_sourceradius"}), amountOf(keys, {"_shadowexponent"}),
            amountOf(keys, {"_deviance", "_deviation", "_jitter"}).value_or(0)};
}

Penumbra penumbraOf(const SourceSize& own, bool isSun, const WorldLight& world) {
    Penumbra penumbra = isSun ? world.sunPenumbra : world.lightPenumbra;
    if (own.size || (world.smoothDeviance && own.deviance > 0))
        penumbra.radius = isSun ? sunRadius(own.size.value_or(2 * own.deviance))
                                : std::min(own.size.value_or(own.deviance), kLargestRadius);
    if (own.exponent > 0.0F)
        penumbra.exponent = std::clamp(*own.exponent, kLeastExponent, kMostExponent);
    return penumbra;
}

void spreadOverSphere(Light& light, const BakeScene& scene) {
    constexpr float kClearance = 0.5F;
    const float radius = light.penumbra.radius;
    RayPacket rays;
    rays.end.fill(radius + kClearance);
    light.points.reserve(kSpherePoints);
    for (int first = 0; first < kSpherePoints; first += kLanes) {
        for (int lane = 0; lane < kLanes; ++lane) {
            rays.origin.set(lane, light.position);
            rays.direction.set(lane, spherePoints()[first + lane]);
        }
        const HitPacket walls = scene.surroundings().opaque().nearest(rays, (1U << kLanes) - 1);
        for (int lane = 0; lane < kLanes; ++lane)
            light.points.push_back(light.position + rays.direction[lane] * std::max(walls.t[lane] - kClearance, 0.0F));
    }
}

} // namespace q3kiln
