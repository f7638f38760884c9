#include "light/baker/direct/light_sampling.h"

#include "core/parallel.h"
#include "core/platform/vectorised.h"
#include "light/baker/direct/candidates.h"

#include <algorithm>
#include <numeric>

namespace q3kiln {
namespace {

constexpr std::size_t kSurveyedTiles = 128;

template <class AmountAt>
Lanes<float> inEachLane(const Tile& tile, const AmountAt amountAt) {
    Lanes<float> amounts;
    for (int lane = 0; lane < kLanes; ++lane)
        amounts[lane] = amountAt(tile.position[lane], tile.normal[lane]);
    return amounts;
}

template <Facing kFacing, Arithmetic kArithmetic>
Lanes<float> pointAmounts(const Lamp& light, const Tile& tile) {
    return inEachLane(tile, [law = light.falloff, cone = light.cone, strength = light.strength, centre = light.position,
                             lift = grazingLift(light.falloff)](const Vec3& position, const Vec3& normal) {
        const Vec3 toLight =
            kArithmetic == Arithmetic::InverseSquare ? centre - position : centre - position + normal * lift;
        return pointLightAt<kFacing, kArithmetic>(law, cone, strength, toLight, normal);
    });
}

template <Facing kFacing, bool kFar>
Lanes<float> emitterAmounts(const Lamp& light, const Tile& tile) {
    return inEachLane(tile, [piece = *light.emitter, strength = light.strength,
                             centre = light.position](const Vec3& position, const Vec3& normal) {
        return emitterAt<kFacing, kFar>(piece, strength, centre, position, normal);
    });
}

template <Facing kFacing>
Lanes<float> amountsFacing(const Lamp& light, const Tile& tile) {
    if (!light.emitter) {
        const Arithmetic arithmetic = arithmeticOf(light);
        return arithmetic == Arithmetic::InverseSquare ? pointAmounts<kFacing, Arithmetic::InverseSquare>(light, tile)
               : arithmetic == Arithmetic::WholePower  ? pointAmounts<kFacing, Arithmetic::WholePower>(light, tile)
                                                       : pointAmounts<kFacing, Arithmetic::AnyPower>(light, tile);
    }
    const Vec3 gap = glm::clamp(light.position, tile.bounds.min, tile.bounds.max) - light.position;
    const float far = 5 * light.emitter->radius + 16;
    return glm::dot(gap, gap) > far * far ? emitterAmounts<kFacing, true>(light, tile)
                                          : emitterAmounts<kFacing, false>(light, tile);
}

/// A cone's rim fades over at least the angle of a luxel, so that a hard one is not jagged.
inline Lanes<float> straightFades(const Lamp& light, const Tile& tile) {
    const Fade range = light.falloff.range;
    const Fade rim = light.cone.rim;
    const Vec3 centre = light.position;
    const Vec3 axis = light.cone.axis;
    const float middle = rim.start + rim.width / 2;
    const float sine = std::sqrt(greater(middle * (2 - middle), 0));
    Lanes<float> shares;
    for (int lane = 0; lane < kLanes; ++lane) {
        const Vec3 way = tile.position[lane] - centre;
        const float distance = std::sqrt(glm::dot(way, way) + 1e-6F);
        const float width = greater(greater(rim.width, sine * tile.size[lane] / distance), 1e-9F);
        const float inside = 0.5F + (middle - 1 + glm::dot(way, axis) / distance) / width;
        shares[lane] = straightFadeAt(range, distance) * lesser(greater(inside, oneIf(rim.width <= 0)), 1);
    }
    return shares;
}

Lanes<float> amountsAbove(const Lamp& light, const Tile& tile, float cutoff) {
    Lanes<float> amounts = tile.facing == Facing::Front       ? amountsFacing<Facing::Front>(light, tile)
                           : tile.facing == Facing::BothSides ? amountsFacing<Facing::BothSides>(light, tile)
                                                              : amountsFacing<Facing::EveryWay>(light, tile);
    if (hasFades(light) && hasStraightFades(light)) {
        const Lanes<float> shares = straightFades(light, tile);
        for (int lane = 0; lane < kLanes; ++lane)
            amounts[lane] *= shares[lane];
    } else if (hasFades(light)) {
        for (int lane = 0; lane < kLanes; ++lane)
            amounts[lane] *= fadesAt(light, tile.position[lane]);
    }
    for (int lane = 0; lane < kLanes; ++lane) {
        const float kept = amounts[lane] > cutoff ? amounts[lane] : 0;
        amounts[lane] = (tile.active & kLaneBits[lane]) != 0 ? kept : 0;
    }
    return amounts;
}

LightPlan planLights(const Tiling& tiling, const Sources& sources, const TracedScene& scene, const Effort& effort) {
    if (static_cast<float>(sources.lamps.size()) <= effort.exactLights)
        return {};
    Candidates candidates;
    for (const Lamp& light : sources.lamps)
        candidates.add(light, light.cutoff);
    const std::size_t surveyed = std::min(kSurveyedTiles, tiling.tileCount());
    std::vector<std::vector<float>> byTile(surveyed);
    parallelFor(surveyed, [&](std::size_t index) {
        const std::array tile{tiling.tile((2 * index + 1) * tiling.tileCount() / (2 * surveyed))};
        for (const int number : candidates.reaching(tile, scene.solids())) {
            if (const float peak = highest(unshadowed(candidates.lamp(number), tile[0], candidates.least(number)));
                peak > 0)
                byTile[index].push_back(peak);
        }
    });
    std::vector<float> peaks;
    for (const std::vector<float>& some : byTile)
        peaks.insert(peaks.end(), some.begin(), some.end());
    const auto exact = static_cast<std::size_t>(effort.exactLights * static_cast<float>(surveyed));
    if (peaks.size() <= exact)
        return {};

    LightPlan plan;
    std::nth_element(peaks.begin(), peaks.begin() + static_cast<std::ptrdiff_t>(exact), peaks.end(), std::greater{});
    plan.exactAbove = peaks[exact];
    // Each luxel traces a quarter of the sampled lights.
    const double allowed = 4.0 * effort.sampledLights * static_cast<double>(surveyed);
    const auto traced = [&](float faint) {
        return std::accumulate(peaks.begin() + static_cast<std::ptrdiff_t>(exact), peaks.end(), 0.0,
                               [&](double sum, float peak) { return sum + std::min(1.0F, peak / faint); });
    };
    if (static_cast<double>(peaks.size() - exact) <= allowed)
        return plan;
    plan.faintBelow = plan.exactAbove;
    while (traced(plan.faintBelow * 0.8F) <= allowed && plan.faintBelow > 1e-3F)
        plan.faintBelow *= 0.8F;
    return plan;
}

} // namespace

Lanes<float> unshadowed(const Lamp& light, const Tile& tile, float cutoff) {
    return vectorised<amountsAbove>(light, tile, cutoff);
}

std::vector<SampledLamp> sampleLamps(const std::vector<Lamp>& lights) {
    std::vector<std::pair<std::uint64_t, std::size_t>> order;
    order.reserve(lights.size());
    for (std::size_t index = 0; index < lights.size(); ++index)
        order.emplace_back(mortonCode(lights[index].position), index);
    std::sort(order.begin(), order.end());
    std::vector<SampledLamp> sampled;
    sampled.reserve(lights.size());
    for (std::size_t place = 0; place < order.size(); ++place) {
        const Lamp& light = lights[order[place].second];
        const double draw = glm::fract((static_cast<double>(place) + 0.5) * std::numbers::phi);
        sampled.push_back({&light, static_cast<float>(draw), static_cast<int>(place % 4)});
    }
    return sampled;
}

LightSampling sampleLights(const Tiling& tiling, const BakeJob& job) {
    return {planLights(tiling, job.sources, job.scene, job.effort), sampleLamps(job.sources.lamps)};
}

} // namespace q3kiln
