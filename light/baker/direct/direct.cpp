#include "light/baker/direct/direct.h"

#include "core/platform/vectorised.h"
#include "light/baker/direct/shadows.h"
#include "light/baker/work/distribution.h"

#include <algorithm>

namespace q3kiln {
namespace {

float cutoffOf(const Lamp& light, bool forVolume) {
    return forVolume ? light.volumeCutoff : light.cutoff;
}

/// Turns what a light gives into this pass's part of it.
void takeShare(Lanes<float>& amounts, Share share, const LightPlan& plan) {
    if (share != Share::Exact)
        for (float& amount : amounts)
            amount = amount > 0 ? greater(amount, plan.faintBelow) : 0;
    if (share == Share::Whole || plan.exactAbove <= 0)
        return;
    for (float& amount : amounts) {
        const float exact = lesser(greater(amount * (1 / plan.exactAbove) - 1, 0), 1);
        amount *= share == Share::Exact ? exact : 1 - exact;
    }
}

/// From each lane towards a source, as long as `length(lane)`.
template <class Length>
LaneVectors towardsSource(const Tile& tile, const Vec3 place, bool isSun, const Length& length) {
    const float nearness = isSun ? 0 : 1;
    LaneVectors directions;
    for (int lane = 0; lane < kLanes; ++lane) {
        const Vec3 towards = place - tile.position[lane] * nearness;
        directions.set(lane, towards * (length(lane) / std::sqrt(glm::dot(towards, towards) + 1e-12F)));
    }
    return directions;
}

/// Sums the sources or, if it is given `beams`, lists them there.
struct Collector {
    Arrival sum;
    const BakeJob& job;
    std::vector<TileBeam>* beams = nullptr;

    /// `light` is null for a sun, whose `place` is its direction.
    void add(const Tile& tile, const Vec3 colour, const Lanes<float>& amounts, const LaneVectors& passing,
             const Vec3 place, const Lamp* light, Mixing mixing) {
        LaneVectors added;
        for (int lane = 0; lane < kLanes; ++lane)
            added.set(lane, passing[lane] * colour * amounts[lane]);
        if (beams != nullptr) {
            beams->push_back({{added.x, added.y, added.z},
                              place,
                              light == nullptr ? TileBeam::kSun : static_cast<int>(light - job.sources.lamps.data())});
            return;
        }
        if (mixing == Mixing::Floor) {
            for (int lane = 0; lane < kLanes; ++lane)
                sum.colour.set(lane, glm::max(sum.colour[lane], added[lane]));
            return;
        }
        for (int lane = 0; lane < kLanes; ++lane)
            sum.colour.set(lane, sum.colour[lane] + added[lane]);
        if (!job.directed)
            return;
        const LaneVectors directions =
            towardsSource(tile, place, light == nullptr, [&](int lane) { return luminance(added[lane]); });
        for (int lane = 0; lane < kLanes; ++lane)
            sum.direction.set(lane, sum.direction[lane] + directions[lane]);
    }
};

const LaneVectors& throughSlide(const Lamp& light, const Tile& tile, const LaneVectors& passing, LaneVectors& result) {
    for (int lane = 0; lane < kLanes; ++lane)
        result.set(lane, passing[lane] * slideAlong(*light.slide, tile.position[lane] - light.position));
    return result;
}

void addLights(const Tile& tile, const Candidates& lights, const DirectPass& pass, Shadows& shadows,
               Collector& collector) {
    const float cellsShare = pass.share == Share::Sampled ? 4 : 1;
    LaneVectors tinted;
    for (const int number : lights.reaching({&tile, 1}, collector.job.scene.solids())) {
        const Lamp& light = lights.lamp(number);
        Lanes<float> amounts = unshadowed(light, tile, lights.least(number));
        takeShare(amounts, pass.share, pass.plan);
        if (lanesAbove(amounts, 0) == 0)
            continue;
        if (const LaneVectors* passing = shadows.passing(light, amounts))
            collector.add(tile, light.colour * cellsShare, amounts,
                          light.slide ? throughSlide(light, tile, *passing, tinted) : *passing, light.position, &light,
                          light.channel.mixing);
    }
}

Lanes<float> sunAmounts(const Incidence law, const Vec3 direction, float strength, const Tile& tile) {
    Lanes<float> amounts;
    for (int lane = 0; lane < kLanes; ++lane)
        amounts[lane] =
            strength * sunFacing(law, direction, tile.normal[lane], tile.facing) * oneIf(hasLane(tile.active, lane));
    return amounts;
}

void addSuns(const Tile& tile, const DirectPass& pass, const BakeJob& job, Shadows& shadows, Collector& collector) {
    if (pass.suns[tile.phase].empty() || (tile.alwaysSunlit == 0 && !maySeeSky(tile, job.scene.solids())))
        return;
    for (const Sun& sun : pass.suns[tile.phase]) {
        const float strength = largest(glm::abs(sun.colour));
        const Lanes<float> amounts = sunAmounts(sun.incidence, sun.direction, strength, tile);
        if (lanesAbove(amounts, 0) == 0)
            continue;
        const LaneVectors* traced = shadows.passing(sun, amounts);
        LaneVectors passing = traced != nullptr ? *traced : LaneVectors{};
        forLanes(pass.share == Share::Exact ? tile.alwaysSunlit : 0, [&](int lane) { passing.set(lane, Vec3{1}); });
        if (traced != nullptr || tile.alwaysSunlit != 0)
            collector.add(tile, sun.colour / strength, amounts, passing, sun.direction, nullptr, sun.channel.mixing);
    }
}

void trace(const Tile& tile, const Candidates& nearBatch, const DirectPass& pass, const BakeJob& job,
           Collector& collector) {
    Effort effort = job.effort;
    if (pass.share == Share::Sampled) {
        effort.pointRays = effort.emitterRays = 1;
        effort.penumbraRays = Effort{}.penumbraRays;
    }
    Shadows shadows(tile, job.scene, effort);
    vectorised<addLights>(tile, nearBatch, pass, shadows, collector);
    vectorised<addSuns>(tile, pass, job, shadows, collector);
    job.rays += shadows.rays();
}

void spreadBeam(const Tile& tile, const TileBeam& beam, std::vector<Arrival>& arrivals) {
    arrivals.push_back({{beam.colour[0], beam.colour[1], beam.colour[2]},
                        towardsSource(tile, beam.place, beam.light == TileBeam::kSun, [](int) { return 1.0F; })});
}

} // namespace

bool DirectPass::empty() const {
    const auto isEmpty = [](const auto& list) { return list.empty(); };
    return std::all_of(lights.begin(), lights.end(), isEmpty) && std::all_of(suns.begin(), suns.end(), isEmpty);
}

DirectPass directPass(const BakeJob& job, const LightPlan& plan, std::span<const SampledLamp> lamps, Share share,
                      bool forVolume, const ChannelFilter& wanted) {
    DirectPass pass{.share = share, .plan = plan};
    const Sources& sources = job.sources;
    const auto takes = [&](const auto& source) {
        return (forVolume ? source.lightsVolume : source.lightsSurfaces) && wanted(source.channel);
    };
    for (const Dome& dome : sources.domes) {
        const int phases = share == Share::Sampled ? 4 : 1;
        const int count = share == Share::Sampled ? job.effort.skyDirections : job.effort.skyDirections / 4;
        const std::vector<Sun> suns = sunsOfDome(dome, share != Share::Exact && takes(dome) ? count : 0);
        for (std::size_t index = 0; index < suns.size(); ++index)
            pass.suns[index % phases].emplace_back(suns[index]).colour *= static_cast<float>(phases);
    }
    if (share == Share::Sampled && plan.exactAbove <= 0)
        return pass;
    for (const auto& [light, draw, phase] : lamps) {
        const float least = share == Share::Exact ? plan.exactAbove : draw * plan.faintBelow;
        if (takes(*light))
            pass.lights[share == Share::Sampled ? phase : 0].add(*light, std::max(least, cutoffOf(*light, forVolume)));
    }
    if (share != Share::Sampled)
        std::copy_if(sources.suns.begin(), sources.suns.end(), std::back_inserter(pass.suns[0]), takes);
    return pass;
}

Candidates lightsNear(std::span<const Tile> batch, const DirectPass& pass, const BakeJob& job) {
    const Candidates& all = pass.lights[batch[0].phase];
    return all.only(all.reaching(batch, job.scene.solids()));
}

Arrival traceDirect(const Tile& tile, const Candidates& nearBatch, const DirectPass& pass, const BakeJob& job) {
    Collector collector{.job = job};
    trace(tile, nearBatch, pass, job, collector);
    return collector.sum;
}

void traceBeams(const Tile& tile, const Candidates& nearBatch, const DirectPass& pass, const BakeJob& job,
                std::vector<TileBeam>& beams) {
    Collector collector{.job = job, .beams = &beams};
    trace(tile, nearBatch, pass, job, collector);
}

void addArrivals(const Tile& tile, std::span<const TileBeam> beams, std::vector<Arrival>& arrivals) {
    for (const TileBeam& beam : beams)
        vectorised<spreadBeam>(tile, beam, arrivals);
}

void addDirect(const Tiling& tiling, const DirectPass& pass, const BakeJob& job, const std::string& task,
               LightField& field) {
    if (pass.empty())
        return;
    // The others send only what this pass adds.
    if (!job.team.leads())
        field = LightField(field.colour.size(), job.directed);
    const auto result = [&](int item, Archive& archive) {
        archive.add(field.colour[item]);
        if (job.directed)
            archive.add(field.direction[item]);
    };
    const auto begin = [&](std::span<const Tile> batch) -> TileWork {
        return [&, nearBatch = lightsNear(batch, pass, job)](const Tile& tile, std::size_t) {
            const Arrival sum = traceDirect(tile, nearBatch, pass, job);
            forLanes(tile.active, [&](int lane) {
                field.colour[tile.item[lane]] += sum.colour[lane];
                if (job.directed)
                    field.direction[tile.item[lane]] += sum.direction[lane];
            });
        };
    };
    runPass({task, begin, result}, tiling, job);
}

} // namespace q3kiln
