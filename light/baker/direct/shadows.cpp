#include "light/baker/direct/shadows.h"

#include "core/platform/vectorised.h"
#include "light/baker/rays/sampling.h"

#include <algorithm>
#include <bit>

namespace q3kiln {
namespace {

/// Points of a luxel, in sixteenths. No two share a row or a column, and each run of four is centred on the luxel.
constexpr std::array<Vec2, 16> kFootprint{{{-5.5F, -1.5F},
                                           {1.5F, -5.5F},
                                           {5.5F, 1.5F},
                                           {-1.5F, 5.5F},
                                           {-2.5F, -6.5F},
                                           {6.5F, -2.5F},
                                           {2.5F, 6.5F},
                                           {-6.5F, 2.5F},
                                           {-0.5F, -3.5F},
                                           {3.5F, -0.5F},
                                           {0.5F, 3.5F},
                                           {-3.5F, 0.5F},
                                           {-7.5F, -4.5F},
                                           {4.5F, -7.5F},
                                           {7.5F, 4.5F},
                                           {-4.5F, 7.5F}}};

/// If this many rays to an emitter agree in every lane, the rest are not cast.
constexpr int kEmitterProbes = 4;

/// A source with a radius is probed at so many points of its rim, and then of its face.
constexpr int kRimProbes = 8;
constexpr int kFaceProbes = 4;
/// A point of the sphere is on the rim if its cosine with the line of sight is below this.
constexpr float kRimCosine = 0.2F;
constexpr float kLeastPenumbraRays = 8;

/// A point of a source's sphere, as castTo takes it.
Vec3 sphereTarget(const Lamp& light, int point) {
    return light.points[point];
}
Vec3 sphereTarget(const Sun& sun, int point) {
    const Vec3& offset = spherePoints()[point];
    return sun.direction + (offset - sun.direction * glm::dot(offset, sun.direction)) * sun.penumbra.radius;
}

Vec3 centreOf(const Lamp& light) {
    return light.position;
}
Vec3 centreOf(const Sun& sun) {
    return sun.direction;
}

/// The way from `from` to a target.
Vec3 wayTo(const Lamp&, const Vec3& target, const Vec3& from) {
    return target - from;
}
Vec3 wayTo(const Sun&, const Vec3& target, const Vec3&) {
    return target;
}

/// The part of a source that is below a lane's horizon does not count, since it is not in shadow.
template <class Source>
LaneMask aboveHorizon(const Source& source, const LaneVectors& targets, const Tile& tile) {
    if (tile.facing != Facing::Front)
        return tile.active;
    Lanes<float> heights;
    for (int lane = 0; lane < kLanes; ++lane)
        heights[lane] = glm::dot(wayTo(source, targets[lane], tile.position[lane]), tile.normal[lane]);
    return lanesAbove(heights, 0);
}

} // namespace

Shadows::Shadows(const Tile& tile, const TracedScene& scene, const Effort& effort)
    : tile_(tile), scene_(scene), occluders_(scene.occluders(tile.shadowGroup)), effort_(effort) {}

const LaneVectors& Shadows::origins(int which) {
    if (which == kCentre)
        return tile_.position;
    footprint_.resize(kFootprintPoints + 1);
    LaneVectors& points = footprint_[which];
    if ((footprintKnown_ & 1U << which) != 0)
        return points;
    footprintKnown_ |= 1U << which;

    RayPacket steps;
    steps.origin = tile_.position;
    steps.end.fill(1.05F);
    const float isOutward = oneIf(which == kOutward);
    const Vec2 fixed = which == kOutward ? Vec2{0} : kFootprint[which];
    const Vec3 middle = tile_.bounds.centre();
    for (int lane = 0; lane < kLanes; ++lane) {
        const auto [u, v] = tangentsOf(tile_.normal[lane]);
        const Vec3 fromMiddle = tile_.position[lane] - middle;
        const float half = tile_.size[lane] * 0.47F;
        const auto outward = [&](const Vec3& axis) {
            return greater(lesser(glm::dot(fromMiddle, axis) / 3, half), -half);
        };
        const Vec2 step = Vec2(outward(u), outward(v)) * isOutward + fixed * (tile_.size[lane] / 16);
        steps.direction.set(lane, u * step.x + v * step.y);
    }
    // A part of the luxel that is behind a wall is stood in for by its centre.
    const LaneMask moving = lanesAbove(tile_.size, 0) & tile_.active;
    const LaneMask free = moving & ~scene_.surroundings().opaque().blocked(steps, moving);
    rays_ += std::popcount(moving);
    points = tile_.position;
    forLanes(free, [&](int lane) { points.set(lane, tile_.position[lane] + steps.direction[lane]); });
    return points;
}

/// A two-sided surface takes light from behind on its far side.
inline void Shadows::startBehind() {
    if (tile_.facing != Facing::BothSides)
        return;
    for (int lane = 0; lane < kLanes; ++lane) {
        const Vec3 normal = tile_.normal[lane];
        const float back = glm::dot(packet_.direction[lane], normal) < 0 ? tile_.depth[lane] : 0;
        packet_.origin.set(lane, packet_.origin[lane] - normal * back);
    }
}

inline LaneMask Shadows::finishCast(LaneMask clear) {
    if (clear != 0 && occluders_.hasFilters()) {
        filtered_ |= occluders_.filter(packet_, clear, sample_) != 0;
        for (int lane = 0; lane < kLanes; ++lane)
            sample_.set(lane, sample_[lane] * ((clear & kLaneBits[lane]) != 0 ? 1.0F : 0.0F));
    } else {
        for (int lane = 0; lane < kLanes; ++lane)
            sample_.set(lane, Vec3((clear & kLaneBits[lane]) != 0 ? 1.0F : 0.0F));
    }
    return clear;
}

inline LaneMask Shadows::castTo(const Lamp& light, int point, const LaneVectors& from, LaneMask active) {
    const Vec3 target = light.points.empty() ? light.position : light.points[point];
    // Seen from behind, a two-sided emitter's points lie behind it.
    const Vec3 normal = light.emitter && light.emitter->twoSided ? light.emitter->normal : Vec3{0};
    const float plane = glm::dot(light.position, normal);
    LaneVectors targets;
    for (int lane = 0; lane < kLanes; ++lane)
        targets.set(lane, target - normal * (glm::dot(from[lane], normal) < plane ? 2.0F : 0.0F));
    return castTo(light, targets, from, active);
}

inline LaneMask Shadows::castTo(const Lamp&, const LaneVectors& targets, const LaneVectors& from, LaneMask active) {
    for (int lane = 0; lane < kLanes; ++lane)
        packet_.direction.set(lane, targets[lane] - from[lane]);
    packet_.origin = from;
    if (tile_.facing == Facing::BothSides) {
        startBehind();
        for (int lane = 0; lane < kLanes; ++lane)
            packet_.direction.set(lane, targets[lane] - packet_.origin[lane]);
    }
    packet_.end.fill(0.9999F);
    rays_ += std::popcount(active);
    return finishCast(active & ~occluders_.opaque().blocked(packet_, active));
}

inline LaneMask Shadows::castTo(const Sun& sun, const LaneVectors& from, LaneMask active) {
    LaneVectors targets;
    for (int lane = 0; lane < kLanes; ++lane)
        targets.set(lane, sun.direction);
    return castTo(sun, targets, from, active);
}

inline LaneMask Shadows::castTo(const Sun& sun, const LaneVectors& targets, const LaneVectors& from, LaneMask active) {
    packet_.origin = from;
    packet_.direction = targets;
    startBehind();
    packet_.end.fill(std::numeric_limits<float>::infinity());
    rays_ += std::popcount(active);
    const HitPacket hits = occluders_.opaque().nearest(packet_, active);
    packet_.end = hits.t;
    const Lanes<int> skies = occluders_.skiesHit(hits);
    const SkyTest isSeen(sun.sky, tile_.shadowGroup, scene_);
    return finishCast(active & lanesWhere([&](int lane) { return isSeen(skies[lane]); }));
}

template <class Cast>
const LaneVectors* Shadows::overFootprint(const Lanes<float>& amounts, const Cast& cast) {
    const LaneMask active = lanesAbove(amounts, 0) & tile_.active;
    const float wanted = std::min(highest(amounts) / effort_.levelsPerRay, static_cast<float>(effort_.pointRays));
    if (wanted < 2 || lanesAbove(tile_.size, 0) == 0)
        return cast(tile_.position, active) != 0 ? &sample_ : nullptr;

    // Spread to the rim of the tile, one packet also finds an edge that runs between two tiles.
    filtered_ = false;
    const LaneMask clear = cast(origins(kOutward), active);
    if (effort_.adaptive && (clear == 0 || (clear == active && !filtered_)))
        return clear != 0 ? &sample_ : nullptr;
    const int count = wanted > 8 ? 16 : wanted > 4 ? 8 : 4;
    sum_ = {};
    for (int point = 0; point < count; ++point) {
        cast(origins(point), active);
        for (int lane = 0; lane < kLanes; ++lane)
            sum_.set(lane, sum_[lane] + sample_[lane] * (1 / static_cast<float>(count)));
    }
    return &sum_;
}

inline const LaneVectors* Shadows::overEmitter(const Lamp& light, const Lanes<float>& amounts) {
    const LaneMask active = lanesAbove(amounts, 0) & tile_.active;
    const int factor = effort_.emitterRays > 1 ? raysFactor(*light.emitter) : 1;
    const int most = std::min(effort_.emitterRays * factor, static_cast<int>(light.points.size()));
    const float peak = highest(amounts);
    if (most == 1 || peak <= effort_.levelsPerEmitterRay)
        return castTo(light, 0, tile_.position, active) != 0 ? &sample_ : nullptr;

    // Each ray counts by what its part of the emitter gives. A lane's last ray fades in, so no contour shows.
    const float raysPerLevel = (factor > 2 ? 2.0F : 1.0F) / effort_.levelsPerEmitterRay;
    const bool antialias = effort_.pointRays > 1 && peak > 4 * effort_.levelsPerRay;
    const float turned = tile_.facing == Facing::EveryWay ? 1.0F : 0.0F;
    Lanes<float> total{};
    LaneMask everClear = 0;
    LaneMask everBlocked = 0;
    sum_ = {};
    filtered_ = false;
    for (int point = 0; point < most; ++point) {
        if (effort_.adaptive && point == kEmitterProbes * (everClear == 0 ? factor * factor : factor) && !filtered_ &&
            (everBlocked == 0 || everClear == 0))
            break;
        Lanes<float> weights;
        for (int lane = 0; lane < kLanes; ++lane) {
            const Vec3 toPoint = light.points[point] - tile_.position[lane];
            const float squared = glm::dot(toPoint, toPoint) + 64;
            const float along = glm::dot(toPoint, tile_.normal[lane]);
            const float facing = along + turned * std::sqrt(squared);
            const float share = lesser(greater(amounts[lane] * raysPerLevel - static_cast<float>(point), 0), 1);
            weights[lane] = share * greater(facing, 0) / (squared * squared);
        }
        const LaneMask asked = lanesAbove(weights, 0) & active;
        if (asked == 0 && static_cast<float>(point) >= peak * raysPerLevel)
            break;
        if (asked == 0)
            continue;
        const LaneMask clear =
            castTo(light, point, origins(antialias && point > 0 ? (point - 1) % kFootprintPoints : kCentre), asked);
        everClear |= clear;
        everBlocked |= asked & ~clear;
        for (int lane = 0; lane < kLanes; ++lane) {
            sum_.set(lane, sum_[lane] + sample_[lane] * weights[lane]);
            total[lane] += weights[lane];
        }
    }
    for (int lane = 0; lane < kLanes; ++lane)
        sum_.set(lane, sum_[lane] * (1 / greater(total[lane], 1e-30F)));
    return everClear != 0 ? &sum_ : nullptr;
}

/// The lanes that see the source, if each sees all of it or none does at all. Each lane tries other points, so that
/// together they find thin things too.
template <class Source>
std::optional<LaneMask> Shadows::probeSphere(const Source& source, LaneMask active) {
    const Vec3 sight = unitOr(wayTo(source, centreOf(source), tile_.bounds.centre()), Vec3{0, 0, 1});
    std::array<int, kSpherePoints> rim{};
    int rimCount = 0;
    for (int point = 0; point < kSpherePoints; ++point) {
        rim[rimCount] = point;
        rimCount += std::abs(glm::dot(spherePoints()[point], sight)) < kRimCosine ? 1 : 0;
    }
    LaneMask everClear = 0;
    LaneMask everBlocked = 0;
    filtered_ = false;
    for (int probe = 0; probe < kRimProbes + kFaceProbes; ++probe) {
        LaneVectors targets;
        for (int lane = 0; lane < kLanes; ++lane)
            targets.set(lane, sphereTarget(source, probe < kRimProbes ? rim[(lane * kRimProbes + probe) % rimCount]
                                                                      : lane * kFaceProbes + probe));
        const LaneMask asked = active & aboveHorizon(source, targets, tile_);
        const int origin = effort_.pointRays == 1 ? kCentre : probe < kRimProbes ? kOutward : probe - kRimProbes;
        const LaneMask clear = castTo(source, targets, origins(origin), asked);
        everClear |= clear;
        everBlocked |= asked & ~clear;
        if (filtered_ || (everClear != 0 && everBlocked != 0))
            return std::nullopt;
    }
    return everBlocked == 0 ? active : 0;
}

template <class Source>
const LaneVectors* Shadows::overSphere(const Source& source, const Lanes<float>& amounts) {
    const LaneMask active = lanesAbove(amounts, 0) & tile_.active;
    // About two rays for each level at normal quality, so that no ray's edge shows as a band.
    const auto raysFor = [&](float amount) {
        return lesser(greater(8 * amount / effort_.levelsPerRay, kLeastPenumbraRays),
                      static_cast<float>(effort_.penumbraRays));
    };
    const auto most = static_cast<int>(std::ceil(raysFor(highest(amounts))));
    if (effort_.adaptive && most > kRimProbes + kFaceProbes) {
        if (const std::optional<LaneMask> lit = probeSphere(source, active)) {
            for (int lane = 0; lane < kLanes; ++lane)
                sum_.set(lane, Vec3(oneIf((*lit & kLaneBits[lane]) != 0)));
            return *lit != 0 ? &sum_ : nullptr;
        }
    }
    LaneVectors sight;
    for (int lane = 0; lane < kLanes; ++lane)
        sight.set(lane, unitOr(wayTo(source, centreOf(source), tile_.position[lane]), Vec3{0, 0, 1}));
    Lanes<float> total{};
    Lanes<float> shown{};
    sum_ = {};
    for (int point = 0; point < most; ++point) {
        const Vec3 target = sphereTarget(source, point);
        const Vec3 offset = spherePoints()[point];
        LaneVectors targets;
        Lanes<float> weights;
        for (int lane = 0; lane < kLanes; ++lane) {
            targets.set(lane, target);
            weights[lane] = std::abs(glm::dot(offset, sight[lane])) *
                            lesser(greater(raysFor(amounts[lane]) - static_cast<float>(point), 0), 1);
        }
        const LaneMask asked = active & lanesAbove(weights, 0) & aboveHorizon(source, targets, tile_);
        const LaneMask clear =
            castTo(source, targets, origins(effort_.pointRays > 1 ? point % kFootprintPoints : kCentre), asked);
        for (int lane = 0; lane < kLanes; ++lane) {
            sum_.set(lane, sum_[lane] + sample_[lane] * weights[lane]);
            total[lane] += weights[lane] * oneIf((asked & kLaneBits[lane]) != 0);
            shown[lane] += weights[lane] * oneIf((clear & kLaneBits[lane]) != 0);
        }
    }
    // The exponent shapes what opaque things leave, and not the colour of glass.
    const LaneMask lit = lanesAbove(shown, 0);
    forLanes(lit, [&](int lane) {
        sum_.set(lane, sum_[lane] * (std::pow(shown[lane] / total[lane], source.penumbra.exponent) / shown[lane]));
    });
    return lit != 0 ? &sum_ : nullptr;
}

const LaneVectors* Shadows::towardsLight(const Lamp& light, const Lanes<float>& amounts) {
    if (light.emitter)
        return overEmitter(light, amounts);
    return overFootprint(amounts,
                         [&](const LaneVectors& from, LaneMask active) { return castTo(light, 0, from, active); });
}

const LaneVectors* Shadows::passing(const Lamp& light, const Lanes<float>& amounts) {
    return light.penumbra.radius > 0 ? overSphere(light, amounts)
                                     : vectorised<&Shadows::towardsLight>(*this, light, amounts);
}

const LaneVectors* Shadows::towardsSun(const Sun& sun, const Lanes<float>& amounts) {
    return overFootprint(amounts, [&](const LaneVectors& from, LaneMask active) { return castTo(sun, from, active); });
}

const LaneVectors* Shadows::passing(const Sun& sun, const Lanes<float>& amounts) {
    return sun.penumbra.radius > 0 ? overSphere(sun, amounts) : vectorised<&Shadows::towardsSun>(*this, sun, amounts);
}

} // namespace q3kiln
