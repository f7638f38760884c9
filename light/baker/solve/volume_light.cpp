#include "light/baker/solve/volume_light.h"

#include "core/hashing.h"
#include "core/parallel.h"
#include "core/platform/vectorised.h"
#include "light/baker/indirect/indirect_controls.h"
#include "light/baker/solve/harmonics.h"
#include "light/baker/work/distribution.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// Of the light that does not come from the main direction, this much becomes ambient.
constexpr float kAmbientShare = 0.25F;

std::vector<Vec3> sphereDirections(int count) {
    std::vector<Vec3> directions(count);
    for (int ray = 0; ray < count; ++ray)
        directions[ray] = sphereDirection(ray, count);
    return directions;
}

bool isImportant(const Tile& tile, const TracedScene& scene) {
    bool important = false;
    forLanes(tile.active, [&](int lane) { important = important || isImportant(scene, tile.position[lane], 1); });
    return important;
}

/// A ray stands for 4 pi / n of the sphere, and light that fills the view of a surface, pi of it, gives its strength.
float shareOfRay(const std::vector<Vec3>& directions) {
    return 4 / static_cast<float>(directions.size());
}

bool volumeBounces(const BakeJob& job) {
    return job.options.bounces > 0 && job.options.volume.bounce;
}

bool volumeIsDirty(const BakeJob& job) {
    return job.options.dirt && job.options.dirt->onGrid > 0;
}

SphereHits gatherSphere(const Tile& tile, const std::vector<Vec3>& directions, const Reflectors* reflectors,
                        const BakeJob& job) {
    const Occluders& occluders = job.scene.surroundings();
    const std::optional<FloodLight>& flood = job.sources.floodLight;
    const bool bounce = volumeBounces(job);
    const float share = shareOfRay(directions);
    const float dirtDepth = volumeIsDirty(job) ? job.options.dirt->depth : 0;
    SphereHits sphere;
    sphere.reflectors.resize(bounce && reflectors != nullptr ? directions.size() : 0);
    LaneVectors passed;
    RayPacket packet;
    packet.origin = tile.position;
    for (std::size_t ray = 0; ray < directions.size(); ++ray) {
        for (int lane = 0; lane < kLanes; ++lane)
            packet.direction.set(lane, directions[ray]);
        packet.end.fill(std::numeric_limits<float>::infinity());
        HitPacket hits = occluders.opaque().nearest(packet, tile.active);
        packet.end = hits.t;
        if (occluders.hasFilters() && occluders.filter(packet, tile.active, passed) != 0)
            sphere.passed.emplace_back(ray, passed);
        forLanes(tile.active, [&](int lane) {
            int& face = hits.triangle[lane];
            if (face >= 0 && occluders.faces()[face].sky)
                face = -1;
            if (flood)
                sphere.flood.set(lane,
                                 sphere.flood[lane] +
                                     floodAlong(*flood, face < 0 ? flood->distance : hits.t[lane]) * share / 2.0F);
            if (face >= 0 && hits.t[lane] < dirtDepth)
                sphere.closedIn[lane] += (1 - hits.t[lane] / dirtDepth) / static_cast<float>(directions.size());
        });
        if (!sphere.reflectors.empty())
            sphere.reflectors[ray] = reflectors->at(hits, packet.direction, 1);
        if (bounce && reflectors == nullptr)
            sphere.hits.push_back(hits);
    }
    job.rays += directions.size() * std::popcount(tile.active);
    return sphere;
}

/// Adds an arrival for what each ray of the sphere brings of one style.
void addBounce(const Tile& tile, const SphereHits& sphere, const std::vector<Vec3>& directions, const StyleLight& style,
               std::vector<Arrival>& arrivals) {
    const float share = shareOfRay(directions);
    auto passed = sphere.passed.begin();
    for (std::size_t ray = 0; ray < sphere.reflectors.size() + sphere.hits.size(); ++ray) {
        const Vec3 direction = directions[ray];
        LaneVectors colour;
        if (sphere.hits.empty()) {
            for (int lane = 0; lane < kLanes; ++lane)
                colour.set(lane, style.reflected[sphere.reflectors[ray][lane]]);
        } else {
            const HitPacket& hits = sphere.hits[ray];
            forLanes(tile.active, [&](int lane) {
                const Hit hit{hits.triangle[lane], hits.t[lane], hits.u[lane], hits.v[lane]};
                const std::uint64_t seed = mixHash(mixHash(0, tile.position[lane], 64), direction, 4096);
                if (hits.triangle[lane] >= 0)
                    colour.set(lane, style.paths->bouncedAlong(direction, hit, 1, seed));
            });
        }
        if (passed != sphere.passed.end() && passed->first == ray) {
            for (int lane = 0; lane < kLanes; ++lane)
                colour.set(lane, colour[lane] * (passed->second[lane] * share));
            ++passed;
        } else {
            for (int lane = 0; lane < kLanes; ++lane)
                colour.set(lane, colour[lane] * share);
        }
        LaneVectors towards;
        for (int lane = 0; lane < kLanes; ++lane)
            towards.set(lane, direction);
        arrivals.push_back({colour, towards});
    }
}

/// Adds the part of the floodlight that is not ambient.
void addFloodFromAbove(const SphereHits& sphere, std::vector<Arrival>& arrivals) {
    Arrival& fromAbove = arrivals.emplace_back();
    fromAbove.direction.z.fill(1);
    for (int lane = 0; lane < kLanes; ++lane)
        fromAbove.colour.set(lane, sphere.flood[lane] * (1 - kAmbientShare));
}

LaneVectors mainDirections(const std::vector<std::vector<Arrival>>& styles) {
    LaneVectors sum;
    for (const std::vector<Arrival>& arrivals : styles)
        for (const Arrival& arrival : arrivals)
            for (int lane = 0; lane < kLanes; ++lane)
                sum.set(lane, sum[lane] + arrival.direction[lane] * glm::length(arrival.colour[lane]));
    for (int lane = 0; lane < kLanes; ++lane)
        sum.set(lane, unitOr(sum[lane], Vec3{0, 0, 1}));
    return sum;
}

/// Each arrival is directed as far as it agrees with the main direction.
Lanes<AmbientAndDirected> splitLight(const std::vector<Arrival>& arrivals, const LaneVectors& main,
                                     const VolumeOptions options) {
    LaneVectors ambient;
    LaneVectors directed;
    for (const Arrival& arrival : arrivals) {
        for (int lane = 0; lane < kLanes; ++lane) {
            const float agreement = glm::dot(arrival.direction[lane], main[lane]);
            const float weight = greater(0, glm::mix(options.ambientDirectionality, options.directionality, agreement));
            directed.set(lane, directed[lane] + arrival.colour[lane] * weight);
            ambient.set(lane, ambient[lane] + arrival.colour[lane] * (kAmbientShare * (1 - weight)));
        }
    }
    Lanes<AmbientAndDirected> lights;
    for (int lane = 0; lane < kLanes; ++lane)
        lights[lane] = {ambient[lane], directed[lane]};
    return lights;
}

/// What dirt multiplies one kind of light by.
Lanes<float> dirtOn(const SphereHits& sphere, float DirtOptions::* kind, const BakeJob& job) {
    Lanes<float> factors;
    factors.fill(1);
    if (const std::optional<DirtOptions>& dirt = job.options.dirt; volumeIsDirty(job))
        for (int lane = 0; lane < kLanes; ++lane)
            factors[lane] = atStrength(dirtFactor(sphere.closedIn[lane], *dirt), dirt->onGrid * (*dirt).*kind);
    return factors;
}

/// The first `direct` arrivals are direct light.
void darken(std::vector<Arrival>& arrivals, std::size_t direct, const Lanes<float>& onDirect,
            const Lanes<float>& onIndirect) {
    for (std::size_t index = 0; index < arrivals.size(); ++index)
        for (int lane = 0; lane < kLanes; ++lane)
            arrivals[index].colour.set(lane,
                                       arrivals[index].colour[lane] * (index < direct ? onDirect : onIndirect)[lane]);
}

/// Ambient light and floodlight come from no direction. The sphere's sum is twice what a surface gets of floodlight.
void storeHarmonics(const Tile& tile, const std::vector<std::vector<Arrival>>& arrivals, const SphereHits& sphere,
                    const BakeJob& job, VolumeLight& result) {
    Lanes<Harmonics> light = harmonicsOf(arrivals);
    forLanes(tile.active, [&](int lane) {
        if (!job.options.bounceOnly)
            light[lane][0] += (job.sources.ambient + sphere.flood[lane] / 2.0F) * kEvenLight;
        result.harmonics[tile.item[lane]] = light[lane];
    });
}

/// Writes the light of a tile's points into `result`. `arrivals` is room to work in.
void storeTile(const Tile& tile, const std::vector<std::vector<TileBeam>>& beams, const SphereHits& sphere,
               const std::vector<Vec3>& directions, const Solution& solution, const BakeJob& job,
               std::vector<std::vector<Arrival>>& arrivals, VolumeLight& result) {
    for (std::size_t style = 0; style < beams.size(); ++style) {
        arrivals[style].clear();
        addArrivals(tile, beams[style], arrivals[style]);
        vectorised<addBounce>(tile, sphere, directions, solution.styles[style], arrivals[style]);
    }
    if (result.directions.empty())
        return storeHarmonics(tile, arrivals, sphere, job, result);
    if (job.sources.floodLight)
        addFloodFromAbove(sphere, arrivals[0]);
    const Lanes<float> onIndirect = dirtOn(sphere, &DirtOptions::onIndirect, job);
    for (std::size_t style = 0; style < beams.size() && volumeIsDirty(job); ++style)
        darken(arrivals[style], beams[style].size(), dirtOn(sphere, &DirtOptions::onDirect, job), onIndirect);
    const LaneVectors main = vectorised<mainDirections>(arrivals);
    for (std::size_t style = 0; style < beams.size(); ++style) {
        const Lanes<AmbientAndDirected> lights = vectorised<splitLight>(arrivals[style], main, job.options.volume);
        forLanes(tile.active, [&](int lane) { result.styles[style][tile.item[lane]] = lights[lane]; });
    }
    forLanes(tile.active, [&](int lane) {
        result.directions[tile.item[lane]] = main[lane];
        if (!job.options.bounceOnly)
            result.styles[0][tile.item[lane]].ambient +=
                (job.sources.ambient + sphere.flood[lane] * kAmbientShare) * onIndirect[lane];
    });
}

std::vector<Receiver> receiversAt(const std::vector<Vec3>& points, const Solids& solids) {
    std::vector<Receiver> receivers =
        tabulate(points.size(), [&](std::size_t index) { return Receiver{.position = points[index]}; });
    findClusters(receivers, solids);
    return receivers;
}

} // namespace

VolumeTiles::VolumeTiles(const std::vector<Vec3>& points, const TracedScene& scene)
    : receivers(receiversAt(points, scene.solids())), tiling(receivers, scene) {}

BakeJob volumeJob(const BakeJob& job) {
    // A point has no neighbours to share the sampled lights with, and players blur it as they move: so fewer of them.
    BakeJob lighter = job;
    lighter.effort.sampledLights /= 2;
    lighter.effort.levelsPerRay *= 4;
    lighter.effort.levelsPerEmitterRay = lighter.effort.levelsPerRay;
    return lighter;
}

ChannelFilter channelsInStyle(int style, const BakeOptions& options) {
    return [style, direct = !options.bounceOnly](const Channel& channel) { return direct && channel.style == style; };
}

VolumeLight lightVolume(const VolumeTiles& tiles, VolumeForm form, const Solution& solution, const BakeJob& job) {
    const BakeJob lighter = volumeJob(job);
    const LightSampling sampling = sampleLights(tiles.tiling, lighter);
    std::vector<DirectPass> passes;
    passes.reserve(solution.styles.size());
    for (const StyleLight& light : solution.styles)
        passes.push_back(directPass(lighter, sampling.plan, sampling.lamps, Share::Whole, true,
                                    channelsInStyle(light.style, job.options)));
    return addVolumeLight(tiles, form, passes, solution, lighter);
}

VolumeLight addVolumeLight(const VolumeTiles& tiles, VolumeForm form, const std::vector<DirectPass>& passes,
                           const Solution& solution, const BakeJob& job,
                           const std::function<TracedTile&(std::size_t tile)>& kept) {
    const int rays = volumeBounces(job) || job.sources.floodLight || volumeIsDirty(job) ? job.effort.volumeRays : 0;
    const std::vector<Vec3> fine = sphereDirections(rays);
    const std::vector<Vec3> coarse = sphereDirections(rays / 4);

    const std::size_t count = tiles.receivers.size();
    const bool harmonics = form == VolumeForm::Harmonics;
    VolumeLight light =
        harmonics ? VolumeLight{.harmonics = std::vector<Harmonics>(count)}
                  : VolumeLight{largeVector<Vec3>(count), {passes.size(), std::vector<AmbientAndDirected>(count)}};
    const auto result = [&](int point, Archive& archive) {
        if (harmonics)
            return archive(light.harmonics[point]);
        archive(light.directions[point]);
        for (std::vector<AmbientAndDirected>& style : light.styles)
            archive(style[point]);
    };

    const auto begin = [&](std::span<const Tile> batch) -> TileWork {
        std::vector<Candidates> nearBatch;
        nearBatch.reserve(passes.size());
        for (const DirectPass& pass : passes)
            nearBatch.push_back(lightsNear(batch, pass, job));
        return [&, nearBatch = std::move(nearBatch), fresh = std::vector<TileBeam>(),
                arrivals = std::vector<std::vector<Arrival>>(passes.size())](const Tile& tile,
                                                                             std::size_t number) mutable {
            TracedTile passing;
            TracedTile& traced = kept ? kept(number) : passing;
            traced.beams.resize(passes.size());
            for (std::size_t style = 0; style < passes.size(); ++style) {
                fresh.clear();
                traceBeams(tile, nearBatch[style], passes[style], job, fresh);
                // Growing by doubling would waste a third of the largest store that a watched bake keeps.
                std::vector<TileBeam>& beams = traced.beams[style];
                beams.reserve(beams.size() + fresh.size());
                beams.insert(beams.end(), fresh.begin(), fresh.end());
            }
            const std::vector<Vec3>& directions = isImportant(tile, job.scene) ? fine : coarse;
            if (!traced.sphere)
                traced.sphere = gatherSphere(tile, directions, solution.reflectors.get(), job);
            storeTile(tile, traced.beams, *traced.sphere, directions, solution, job, arrivals, light);
        };
    };
    runPass({harmonics ? "probes" : "lightgrid", begin, result}, tiles.tiling, job);
    return light;
}

} // namespace q3kiln
