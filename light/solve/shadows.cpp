#include "q3kiln/light/solve/shadows.h"

#include "q3kiln/core/vectorised.h"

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

float highest(const Lanes<float>& values) {
    return *std::max_element(values.begin(), values.end());
}

} // namespace

Shadows::Shadows(const Tile& tile, const BakeScene& scene, const Effort& effort)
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
    const Vec3 middle = tile_.bounds.centre();
    for (int lane = 0; lane < kLanes; ++lane) {
        const auto [u, v] = tangentsOf(tile_.normal[lane]);
        const Vec3 fromMiddle = tile_.position[lane] - middle;
        const float half = tile_.size[lane] * 0.47F;
        const Vec2 step = which == kOutward
                              ? glm::clamp(Vec2(glm::dot(fromMiddle, u), glm::dot(fromMiddle, v)) / 3.0F, -half, half)
                              : kFootprint[which] * (tile_.size[lane] / 16);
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
        filtered_ |= occluders_.filter(packet_, clear, scene_.textures(), sample_) != 0;
        for (int lane = 0; lane < kLanes; ++lane)
            sample_.set(lane, sample_[lane] * ((clear & kLaneBits[lane]) != 0 ? 1.0F : 0.0F));
    } else {
        for (int lane = 0; lane < kLanes; ++lane)
            sample_.set(lane, Vec3((clear & kLaneBits[lane]) != 0 ? 1.0F : 0.0F));
    }
    return clear;
}

inline LaneMask Shadows::castTo(const Light& light, int point, const LaneVectors& from, LaneMask active) {
    const Vec3 target = light.points.empty() ? light.position : light.points[point];
    // Seen from behind, a two-sided emitter's points lie behind it.
    const Vec3 normal = light.emitter && light.emitter->twoSided ? light.emitter->normal : Vec3{0};
    const float plane = glm::dot(light.position, normal);
    LaneVectors targets;
    for (int lane = 0; lane < kLanes; ++lane) {
        targets.set(lane, target - normal * (glm::dot(from[lane], normal) < plane ? 2.0F : 0.0F));
        packet_.direction.set(lane, targets[lane] - from[lane]);
    }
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
    packet_.origin = from;
    for (int lane = 0; lane < kLanes; ++lane)
        packet_.direction.set(lane, sun.direction);
    startBehind();
    packet_.end.fill(std::numeric_limits<float>::infinity());
    rays_ += std::popcount(active);
    const HitPacket hits = occluders_.opaque().nearest(packet_, active);
    packet_.end = hits.t;
    LaneMask clear = 0;
    forLanes(active, [&](int lane) {
        if (seesSky(hits.triangle[lane], sun.sky, tile_.shadowGroup, scene_))
            clear |= 1U << lane;
    });
    return finishCast(clear);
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

inline const LaneVectors* Shadows::overEmitter(const Light& light, const Lanes<float>& amounts) {
    const LaneMask active = lanesAbove(amounts, 0) & tile_.active;
    const int factor = effort_.emitterRays > 1 ? raysFactor(*light.emitter) : 1;
    const int most = std::min(effort_.emitterRays * factor, static_cast<int>(light.points.size()));
    const float peak = highest(amounts);
    if (most == 1 || peak <= effort_.levelsPerRay)
        return castTo(light, 0, tile_.position, active) != 0 ? &sample_ : nullptr;

    // Each ray counts by what its part of the emitter gives. A lane's last ray fades in, so no contour shows.
    const float raysPerLevel = (factor > 2 ? 2.0F : 1.0F) / effort_.levelsPerRay;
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
            using namespace falloff;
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
        sum_.set(lane, sum_[lane] * (1 / falloff::greater(total[lane], 1e-30F)));
    return everClear != 0 ? &sum_ : nullptr;
}

Q3KILN_VECTORISED const LaneVectors* Shadows::towardsLight(const Light& light, const Lanes<float>& amounts) {
    if (light.emitter)
        return overEmitter(light, amounts);
    return overFootprint(amounts,
                         [&](const LaneVectors& from, LaneMask active) { return castTo(light, 0, from, active); });
}

const LaneVectors* Shadows::passing(const Light& light, const Lanes<float>& amounts) {
    return towardsLight(light, amounts);
}

const LaneVectors* Shadows::passing(const Sun& sun, const Lanes<float>& amounts) {
    return overFootprint(amounts, [&](const LaneVectors& from, LaneMask active) { return castTo(sun, from, active); });
}

} // namespace q3kiln
