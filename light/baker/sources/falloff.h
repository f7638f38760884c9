#pragma once

// What a light gives a point when nothing is in the way. Written without branches, so that a loop over lanes
// becomes vector code.

#include "core/image_sampling.h"
#include "light/baker/rays/lanes.h"
#include "light/baker/sources/sources.h"

#include <cmath>

namespace q3kiln {

/// How a receiver takes light.
enum class Facing {
    Front,
    BothSides,
    EveryWay, ///< a point in the open, which turns to each light
};

namespace falloff {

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

/// The arithmetic that a point light takes. Each kind is the one before it and more, and gives the same for that.
enum class Arithmetic {
    InverseSquare, ///< by the cosine, with no cone of constant edge
    WholePower,    ///< any law with an exponent of 0, 1 or 2
    AnyPower,
};

inline Arithmetic arithmeticOf(const Lamp& lamp) {
    const Falloff& law = lamp.falloff;
    if (law.exponent == 2 && law.offset == 0 && law.slope == 0 && law.incidence == Incidence{} && lamp.cone.slope <= 0)
        return Arithmetic::InverseSquare;
    return law.exponent == 0 || law.exponent == 1 || law.exponent == 2 ? Arithmetic::WholePower : Arithmetic::AnyPower;
}

/// A light that only partly depends on the angle still gives much at a grazing one. So it counts as this much higher,
/// and one that stands level with the luxels, as a torch on a wall may, lights them.
inline float grazingLift(const Falloff& law) {
    return law.incidence.weight > 0 && law.incidence.weight < 1 ? 0.05F : 0;
}

/// All but the fades. `toLight` runs from the point to the light.
template <Facing kFacing, Arithmetic kArithmetic>
float pointLightAt(const Falloff& law, const Cone& cone, float strength, const Vec3& toLight, const Vec3& normal) {
    using namespace falloff;
    const float squared = glm::dot(toLight, toLight) + 1e-6F;
    const float rangeSquared = greater(law.nearest * law.nearest, squared + law.softening * law.softening);
    if constexpr (kArithmetic == Arithmetic::InverseSquare && kFacing == Facing::EveryWay)
        return strength / rangeSquared;
    if constexpr (kArithmetic == Arithmetic::InverseSquare)
        return strength * cosine<kFacing>(glm::dot(normal, toLight)) / (std::sqrt(squared) * rangeSquared);

    const float facing = cosine<kFacing>(glm::dot(normal, toLight) / std::sqrt(squared));
    const float wrapped = glm::mix(facing, (facing + 1) * (facing + 1) / 4, oneIf(law.incidence.halfLambert));
    const float angle = glm::mix(1.0F, lesser(1, wrapped / law.incidence.fullAt),
                                 oneIf(kFacing != Facing::EveryWay) * law.incidence.weight);
    const float range = std::sqrt(rangeSquared);
    float divisor = oneIf(law.exponent == 0) + oneIf(law.exponent == 1) * (range + law.offset) +
                    oneIf(law.exponent == 2) * (rangeSquared + law.offset * (2 * range + law.offset));
    if constexpr (kArithmetic == Arithmetic::AnyPower)
        divisor = std::pow(range + law.offset, law.exponent);

    const float along = -glm::dot(toLight, cone.axis);
    const float inside = along * cone.slope - std::sqrt(greater(squared - along * along, 0));
    const float edge = lesser(greater(inside / cone.edgeWidth, oneIf(cone.slope <= 0)), 1);
    return (angle * strength / divisor - law.slope * range) * edge * oneIf(facing > 0);
}

/// A two-sided surface takes this light on its front only, as existing maps expect.
/// With `kFar`, the piece is taken for a small disc, whose error falls as (radius / distance)^2: 5% at five radii.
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
inline float sunFacing(const Incidence& law, const Vec3& direction, const Vec3& normal, Facing facing) {
    const float along = glm::dot(normal, direction);
    const float everyWay = oneIf(facing == Facing::EveryWay);
    const float cosine =
        greater(greater(along, along * (1 - 2 * oneIf(facing == Facing::BothSides))), 2 * everyWay - 1);
    const float lambert = greater(cosine, 0);
    const float halfLambert = glm::mix(lambert, (cosine + 1) * (cosine + 1) / 4, oneIf(cosine > 0.001F));
    const float wrapped = glm::mix(lambert, halfLambert, oneIf(law.halfLambert));
    // The part that ignores the angle also reaches a wall that the sun runs along.
    return glm::mix(1.0F, lesser(1, wrapped / law.fullAt), law.weight) * oneIf(cosine > -0.01F * oneIf(law.weight < 1));
}

inline bool hasFades(const Lamp& lamp) {
    return lamp.falloff.range.width > 0 || lamp.cone.rim.width > 0 || lamp.cone.beam > 0;
}

/// Whether its fades are straight lines, which `straightFadeAt` gives without a power.
inline bool hasStraightFades(const Lamp& lamp) {
    const auto isStraight = [](const Fade& fade) { return fade.width <= 0 || (fade.power == 1 && fade.exponent == 1); };
    return isStraight(lamp.falloff.range) && isStraight(lamp.cone.rim) && lamp.cone.beam <= 0;
}

inline float straightFadeAt(const Fade& fade, float x) {
    using namespace falloff;
    return greater(1 - greater(x - fade.start, 0) * (fade.width > 0 ? 1 / fade.width : 0), 0);
}

/// What a slide leaves of the light that goes along `way`.
inline Vec3 slideAlong(const Slide& slide, const Vec3& way) {
    const float depth = glm::dot(way, slide.forward);
    const Vec2 across{glm::dot(way, slide.right) / glm::dot(slide.right, slide.right),
                      -glm::dot(way, slide.up) / glm::dot(slide.up, slide.up)};
    if (std::max(std::abs(across.x), std::abs(across.y)) >= depth)
        return Vec3{0};
    return wrappedTexel(*slide.image, (across / depth + 1.0F) / 2.0F);
}

/// What the lamp's fades by distance and by angle leave of it at a point.
inline float fadesAt(const Lamp& lamp, const Vec3& position) {
    const float share = lamp.falloff.range.at(glm::distance(position, lamp.position));
    if (lamp.cone.rim.width <= 0 && lamp.cone.beam <= 0)
        return share;
    const float cosine = glm::dot(unitOr(position - lamp.position, lamp.cone.axis), lamp.cone.axis);
    return share * lamp.cone.rim.at(1 - cosine) * std::pow(std::max(cosine, 0.0F), lamp.cone.beam);
}

/// What a lamp gives one point. Packets of points take a faster way: see `unshadowed`.
template <Facing kFacing>
float lampAt(const Lamp& lamp, const Vec3& position, const Vec3& normal) {
    const Vec3 toLight = lamp.position - position;
    const float amount =
        lamp.emitter ? emitterAt<kFacing, false>(*lamp.emitter, lamp.strength, lamp.position, position, normal)
        : arithmeticOf(lamp) == Arithmetic::AnyPower
            ? pointLightAt<kFacing, Arithmetic::AnyPower>(lamp.falloff, lamp.cone, lamp.strength, toLight, normal)
            : pointLightAt<kFacing, Arithmetic::WholePower>(lamp.falloff, lamp.cone, lamp.strength, toLight, normal);
    return amount * fadesAt(lamp, position);
}

/// The distance from the lamp's position beyond which it gives no more than `level`.
inline float reachOf(const Lamp& lamp, float level) {
    if (!lamp.emitter)
        return lamp.falloff.reach(lamp.strength, level);
    const float natural =
        std::sqrt(lamp.strength * lamp.emitter->area / (std::numbers::pi_v<float> * std::max(level, 1e-9F))) +
        lamp.emitter->radius + 16;
    const Fade& range = lamp.falloff.range;
    return range.width > 0 ? std::min(natural, range.start + range.width) : natural;
}

} // namespace q3kiln
