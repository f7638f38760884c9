#pragma once

// What a light gives a point when nothing is in the way. Written without branches, so that a loop over lanes
// becomes vector code.

#include "light/sources/sources.h"

#include <cmath>

namespace q3kiln {

/// How a receiver takes light.
enum class Facing {
    Front,
    BothSides,
    EveryWay, ///< a point of the grid, which turns to each light
};

namespace falloff {

inline float lesser(float a, float b) {
    return a < b ? a : b;
}
inline float greater(float a, float b) {
    return a > b ? a : b;
}

inline float oneIf(bool condition) {
    return condition ? 1.0F : 0.0F;
}

template <Facing kFacing>
float cosine(float alongNormal) {
    if constexpr (kFacing == Facing::EveryWay)
        return 1;
    return kFacing == Facing::BothSides ? std::abs(alongNormal) : alongNormal;
}

/// One edge's part of a polygon's vector form factor, for unit vectors to its ends. The angle over its sine comes
/// from the rational fit of Hill and Heitz, "Real-Time Area Lighting" (2016), and includes the 1 / 2 pi.
inline Vec3 edgeFactor(const Vec3& from, const Vec3& to) {
    const float x = glm::dot(from, to);
    const float y = std::abs(x);
    const float acute = (0.8543985F + (0.4965155F + 0.0145206F * y) * y) / (3.4175940F + (4.1616724F + y) * y);
    const float obtuse = 0.5F / std::sqrt(greater(1 - x * x, 1e-7F)) - acute;
    return glm::cross(to, from) * glm::mix(obtuse, acute, oneIf(x > 0));
}

} // namespace falloff

/// Whether a light is the usual kind: inverse-square, by the cosine, with no cone.
inline bool isPlain(const Falloff& fall) {
    return !fall.linear && fall.byAngle && fall.angleScale == 1 && !fall.halfLambert && fall.spotSlope <= 0;
}

/// `toLight` runs from the point to the light. `kPlain` promises isPlain(fall).
template <Facing kFacing, bool kPlain>
float pointLightAt(const Falloff& fall, float strength, const Vec3& toLight, const Vec3& normal) {
    using namespace falloff;
    const float squared = glm::dot(toLight, toLight) + 1e-6F;
    // Nearer than 16 units, a light gets no brighter.
    const float rangeSquared = greater(256, squared + fall.extraDistance * fall.extraDistance);
    if constexpr (kPlain && kFacing == Facing::EveryWay)
        return strength / rangeSquared;
    if constexpr (kPlain)
        return strength * cosine<kFacing>(glm::dot(normal, toLight)) / (std::sqrt(squared) * rangeSquared);

    const float facing = cosine<kFacing>(glm::dot(normal, toLight) / std::sqrt(squared));
    const float wrapped = glm::mix(facing, (facing + 1) * (facing + 1) / 4, oneIf(fall.halfLambert));
    const float angle =
        glm::mix(1.0F, lesser(1, wrapped / fall.angleScale), oneIf(kFacing != Facing::EveryWay) * oneIf(fall.byAngle));
    const float amount = glm::mix(angle * strength / rangeSquared,
                                  angle * strength - fall.fade * std::sqrt(rangeSquared), oneIf(fall.linear));

    // The edge of a cone fades over 32 units at any range.
    const float along = -glm::dot(toLight, fall.spotAxis);
    const float inside = along * fall.spotSlope - std::sqrt(greater(squared - along * along, 0));
    const float cone = lesser(greater(inside / 32, oneIf(fall.spotSlope <= 0)), 1);
    return amount * cone * oneIf(facing > 0);
}

/// A two-sided surface takes this light on its front only, as existing maps expect.
/// With `kFar`, the piece is taken for a small disc, which is within 2% from five radii away.
template <Facing kFacing, bool kFar>
float emitterAt(const Emitter& piece, float strength, const Vec3& centre, const Vec3& position, const Vec3& normal) {
    using namespace falloff;
    const float height = glm::dot(position - centre, piece.normal);
    // A point within 8 units of the plane is lit as if it were 8 in front, so a lamp lights the walls that it meets.
    const float push = (8 - height) * oneIf(std::abs(height) < 8);
    const Vec3 point = position + piece.normal * push;

    Vec3 factor;
    if constexpr (kFar) {
        const Vec3 toLight = centre - point;
        const float squared = glm::dot(toLight, toLight);
        factor =
            toLight * (piece.area * (height + push) / (squared * (std::numbers::pi_v<float> * squared + piece.area)));
    } else {
        const auto towards = [&](int corner) {
            const Vec3 offset = piece.corners[corner] - point;
            return offset * (1 / std::sqrt(glm::dot(offset, offset)));
        };
        const Vec3 a = towards(0);
        const Vec3 b = towards(1);
        const Vec3 c = towards(2);
        const Vec3 d = towards(3);
        factor = edgeFactor(a, b) + edgeFactor(b, c) + edgeFactor(c, d) + edgeFactor(d, a);
    }
    const float seen = kFacing == Facing::EveryWay ? std::sqrt(glm::dot(factor, factor))
                                                   : glm::dot(factor, normal) * std::copysign(1.0F, height + push);
    const float lowest = -1 - 1e30F * oneIf(piece.twoSided);
    // A surface does not light itself, nor its neighbours in the same plane.
    const float alike = glm::dot(normal, piece.normal) * oneIf(std::abs(height) < 3);
    return strength * seen * oneIf(lesser(height - lowest, 0.9F - alike) >= 0);
}

/// The share of a sun's light that a receiver with this normal takes.
inline float sunFacing(const Sun& sun, const Vec3& normal, Facing facing, const SourceOptions& options) {
    const float along = glm::dot(normal, sun.direction);
    const float cosine = facing == Facing::EveryWay ? 1 : facing == Facing::BothSides ? std::abs(along) : along;
    return options.halfLambert && cosine > 0.001F ? (cosine + 1) * (cosine + 1) / 4 : falloff::greater(cosine, 0);
}

/// What the light's reach leaves of it at a point.
inline float withinReach(const Light& light, const Vec3& position) {
    if (light.reach.distance <= 0)
        return 1;
    const float part =
        falloff::greater(glm::distance(position, light.position) - light.reach.slack, 0) / light.reach.distance;
    return part < 1 ? std::pow(1 - part * part, light.reach.exponent) : 0;
}

/// The distance from the light's position beyond which it gives no more than `level`.
inline float reachOf(const Light& light, float level) {
    const float least = std::max(level, 1e-9F);
    const float natural = light.emitter
                              ? std::sqrt(light.strength * light.emitter->area / (std::numbers::pi_v<float> * least)) +
                                    light.emitter->radius + 16
                          : light.falloff.linear ? (light.strength - level) / light.falloff.fade
                                                 : std::sqrt(light.strength / least);
    return light.reach.distance > 0 ? std::min(natural, light.reach.distance + light.reach.slack) : natural;
}

} // namespace q3kiln
