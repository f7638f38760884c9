#include "light/solve/grid.h"

#include "core/parallel.h"
#include "core/vectorised.h"
#include "light/scene/hashing.h"
#include "light/solve/indirect_controls.h"
#include "light/solve/meter.h"
#include "light/solve/shadows.h"
#include "light/solve/sharing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace q3kiln {
namespace {

/// Of the light that does not come from the main direction, this much becomes ambient.
constexpr float kAmbientShare = 0.25F;

/// Where a point of the grid is sampled. One that is buried moves to the nearest open place within half a cell; if the
/// other side of the wall is open too, it is sampled on both.
std::vector<Vec3> samplePlaces(const Vec3& point, const Vec3& spacing, const Solids& solids) {
    if (solids.isOpen(point))
        return {point};
    const float depth = solids.depthAt(point);
    const auto mayBeOpenWithin = [&](const Vec3& reach) {
        return depth < glm::length(reach) && solids.hasOpenLeafIn({point - reach, point + reach});
    };
    if (!mayBeOpenWithin(spacing / 2.0F))
        return {};
    if (const std::optional<Vec3> near = mayBeOpenWithin(Vec3{2}) ? openPointNear(point, solids) : std::nullopt)
        return {*near};
    constexpr std::array kReaches{0.125F, 0.25F, 0.5F};
    for (const float reach : kReaches) {
        if (!mayBeOpenWithin(spacing * reach))
            continue;
        for (const bool diagonal : {false, true}) {
            for (int code = 0; code < 27; ++code) {
                const Vec3 step = IVec3(code / 9, code / 3 % 3, code % 3) - 1;
                if (glm::dot(step, step) != (diagonal ? 3.0F : 1.0F) || !solids.isOpen(point - step * spacing * reach))
                    continue;
                for (const float back : kReaches)
                    if (solids.isOpen(point + step * spacing * back))
                        return {point - step * spacing * reach, point + step * spacing * back};
                return {point - step * spacing * reach};
            }
        }
    }
    return {};
}

/// A point that lies on or behind a patch or a model would be dark, so it moves out through the nearest back face
/// within half a cell.
void bringOut(std::span<std::pair<std::size_t, Receiver>> points, const Vec3& spacing, const BakeScene& scene) {
    constexpr float kOnFace = 0.25F;
    constexpr float kClearance = 1;
    const Occluders& occluders = scene.surroundings();
    const int count = static_cast<int>(points.size());
    Lanes<float> nearest;
    nearest.fill(std::numeric_limits<float>::max());
    LaneVectors moved;
    RayPacket rays;
    for (int side = 0; side < 6; ++side) {
        Vec3 direction{0};
        direction[side / 2] = side % 2 == 0 ? 1 : -1;
        for (int lane = 0; lane < count; ++lane) {
            rays.origin.set(lane, points[lane].second.position - direction * kOnFace);
            rays.direction.set(lane, direction);
        }
        rays.end.fill(spacing[side / 2] / 2);
        const HitPacket hits = occluders.opaque().nearest(rays, (1U << count) - 1);
        for (int lane = 0; lane < count; ++lane) {
            if (hits.triangle[lane] < 0 || hits.t[lane] >= nearest[lane])
                continue;
            const Face& face = occluders.faces()[hits.triangle[lane]];
            const Vec3 place = rays.origin[lane] + direction * hits.t[lane] + face.normal * kClearance;
            if (glm::dot(face.normal, direction) > 0 && (!face.twoSided || hits.t[lane] < 2 * kOnFace) &&
                scene.solids().isOpen(place)) {
                nearest[lane] = hits.t[lane];
                moved.set(lane, place);
            }
        }
    }
    for (int lane = 0; lane < count; ++lane) {
        Receiver& receiver = points[lane].second;
        if (nearest[lane] < std::numeric_limits<float>::max())
            receiver.position = moved[lane];
        receiver.cluster = scene.solids().clusterAt(receiver.position);
    }
}

std::vector<Vec3> sphereDirections(int count) {
    std::vector<Vec3> directions(count);
    for (int ray = 0; ray < count; ++ray)
        directions[ray] = sphereDirection(ray, count);
    return directions;
}

bool isImportant(const Tile& tile, const Level& level) {
    bool important = false;
    forLanes(tile.active, [&](int lane) { important = important || isImportant(level, tile.position[lane], 1); });
    return important;
}

/// A ray stands for 4 pi / n of the sphere, and light that fills the view of a surface, pi of it, gives its strength.
float shareOfRay(const std::vector<Vec3>& directions) {
    return 4 / static_cast<float>(directions.size());
}

bool gridBounces(const BakeJob& job) {
    return job.options.bounces > 0 && job.options.grid.bounce;
}

bool gridIsDirty(const BakeJob& job) {
    return job.options.dirt && job.options.dirt->onGrid > 0;
}

SphereHits gatherSphere(const Tile& tile, const std::vector<Vec3>& directions, const Reflectors* reflectors,
                        const BakeJob& job) {
    const Occluders& occluders = job.scene.surroundings();
    const std::optional<FloodLight>& flood = job.sources.world.floodLight;
    const bool bounce = gridBounces(job);
    const float share = shareOfRay(directions);
    const float dirtDepth = gridIsDirty(job) ? job.options.dirt->depth : 0;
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
        if (occluders.hasFilters() && occluders.filter(packet, tile.active, job.scene.textures(), passed) != 0)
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
            if (face >= 0 && !sphere.reflectors.empty())
                sphere.reflectors[ray][lane] =
                    reflectors->at(face, hits.u[lane], hits.v[lane], hits.t[lane], directions[ray], 1);
        });
        if (bounce && reflectors == nullptr)
            sphere.hits.push_back(hits);
    }
    job.rays += directions.size() * std::popcount(tile.active);
    return sphere;
}

/// Adds an arrival for what each ray of the sphere brings of one layer.
Q3KILN_VECTORISED void addBounce(const Tile& tile, const SphereHits& sphere, const std::vector<Vec3>& directions,
                                 const LightLayer& layer, std::vector<Arrival>& arrivals) {
    const float share = shareOfRay(directions);
    auto passed = sphere.passed.begin();
    for (std::size_t ray = 0; ray < sphere.reflectors.size() + sphere.hits.size(); ++ray) {
        const Vec3 direction = directions[ray];
        LaneVectors colour;
        if (sphere.hits.empty()) {
            for (int lane = 0; lane < kLanes; ++lane)
                colour.set(lane, layer.reflected[sphere.reflectors[ray][lane]]);
        } else {
            const HitPacket& hits = sphere.hits[ray];
            forLanes(tile.active, [&](int lane) {
                const Hit hit{hits.triangle[lane], hits.t[lane], hits.u[lane], hits.v[lane]};
                const std::uint64_t seed = mixHash(mixHash(0, tile.position[lane], 64), direction, 4096);
                if (hits.triangle[lane] >= 0)
                    colour.set(lane, layer.paths->bouncedAlong(direction, hit, 1, seed));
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

Q3KILN_VECTORISED LaneVectors mainDirections(const std::vector<std::vector<Arrival>>& layers) {
    LaneVectors sum;
    for (const std::vector<Arrival>& arrivals : layers)
        for (const Arrival& arrival : arrivals)
            for (int lane = 0; lane < kLanes; ++lane)
                sum.set(lane, sum[lane] + arrival.direction[lane] * glm::length(arrival.colour[lane]));
    for (int lane = 0; lane < kLanes; ++lane)
        sum.set(lane, unitOr(sum[lane], Vec3{0, 0, 1}));
    return sum;
}

/// Each arrival is directed as far as it agrees with the main direction.
Q3KILN_VECTORISED Lanes<GridLight> splitLight(const std::vector<Arrival>& arrivals, const LaneVectors& main,
                                              const GridOptions options) {
    LaneVectors ambient;
    LaneVectors directed;
    for (const Arrival& arrival : arrivals) {
        for (int lane = 0; lane < kLanes; ++lane) {
            const float agreement = glm::dot(arrival.direction[lane], main[lane]);
            const float weight =
                falloff::greater(0, glm::mix(options.ambientDirectionality, options.directionality, agreement));
            directed.set(lane, directed[lane] + arrival.colour[lane] * weight);
            ambient.set(lane, ambient[lane] + arrival.colour[lane] * (kAmbientShare * (1 - weight)));
        }
    }
    Lanes<GridLight> lights;
    for (int lane = 0; lane < kLanes; ++lane)
        lights[lane] = {ambient[lane], directed[lane]};
    return lights;
}

/// Drops the beams of the sources that are gone, and gives the others their present numbers.
void dropChanged(std::vector<GridBeam>& beams, const Allotment& allotment, const DirectPass& gone) {
    const bool sunsStay = gone.suns[0].empty();
    std::erase_if(beams, [&](const GridBeam& beam) {
        return beam.light == GridBeam::kSun ? !sunsStay : !allotment.successorOf(beam.light);
    });
    for (GridBeam& beam : beams)
        if (beam.light != GridBeam::kSun)
            beam.light = *allotment.successorOf(beam.light);
}

/// What dirt multiplies one kind of light by.
Lanes<float> dirtOn(const SphereHits& sphere, float DirtOptions::* kind, const BakeJob& job) {
    Lanes<float> factors;
    factors.fill(1);
    if (const std::optional<DirtOptions>& dirt = job.options.dirt; gridIsDirty(job))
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
                    const BakeJob& job, GridSolution& result) {
    Lanes<Harmonics> light = harmonicsOf(arrivals);
    forLanes(tile.active, [&](int lane) {
        if (!job.options.bounceOnly)
            light[lane][0] += (job.sources.world.ambient + sphere.flood[lane] / 2.0F) * kEvenLight;
        result.harmonics[tile.item[lane]] = light[lane];
    });
}

/// Writes the light of a tile's points into `result`. `arrivals` is room to work in.
void storeTile(const Tile& tile, const std::vector<std::vector<GridBeam>>& beams, const SphereHits& sphere,
               const std::vector<Vec3>& directions, const Solution& solution, const BakeJob& job,
               std::vector<std::vector<Arrival>>& arrivals, GridSolution& result) {
    for (std::size_t layer = 0; layer < beams.size(); ++layer) {
        arrivals[layer].clear();
        addArrivals(tile, beams[layer], arrivals[layer]);
        addBounce(tile, sphere, directions, solution.layers[layer], arrivals[layer]);
    }
    if (!result.harmonics.empty())
        return storeHarmonics(tile, arrivals, sphere, job, result);
    if (job.sources.world.floodLight)
        addFloodFromAbove(sphere, arrivals[0]);
    const Lanes<float> onIndirect = dirtOn(sphere, &DirtOptions::onIndirect, job);
    for (std::size_t layer = 0; layer < beams.size() && gridIsDirty(job); ++layer)
        darken(arrivals[layer], beams[layer].size(), dirtOn(sphere, &DirtOptions::onDirect, job), onIndirect);
    const LaneVectors main = mainDirections(arrivals);
    for (std::size_t layer = 0; layer < beams.size(); ++layer) {
        const Lanes<GridLight> lights = splitLight(arrivals[layer], main, job.options.grid);
        forLanes(tile.active, [&](int lane) { result.layers[layer][tile.item[lane]] = lights[lane]; });
    }
    forLanes(tile.active, [&](int lane) {
        result.points[tile.item[lane]] = {true, main[lane]};
        if (!job.options.bounceOnly)
            result.layers[0][tile.item[lane]].ambient +=
                (job.sources.world.ambient + sphere.flood[lane] * kAmbientShare) * onIndirect[lane];
    });
}

} // namespace

Vec3 sphereDirection(int ray, int count) {
    const double height = 1 - (2.0 * ray + 1) / count;
    const double angle = 2 * std::numbers::pi * glm::fract((ray + 0.5) * std::numbers::phi);
    return Vec3(std::cos(angle), std::sin(angle), 0) * static_cast<float>(std::sqrt(1 - height * height)) +
           Vec3(0, 0, height);
}

void settleGridSize(Level& level, Diagnostics& diagnostics) {
    Entity& worldspawn = level.entities[0];
    const DVec3 asked = worldspawn.vector({"gridsize"}).value_or(DVec3(GridLayout{}.spacing));
    const DVec3 usable = glm::clamp(glm::floor(asked), 8.0, 65536.0);
    const DVec3 size = glm::max(DVec3(level.models[0].bounds.size()), 0.0);
    DVec3 spacing = usable;
    const auto points = [&] { return (size.x / spacing.x + 1) * (size.y / spacing.y + 1) * (size.z / spacing.z + 1); };
    for (int axis = 0; points() > static_cast<double>(kMaxGridPoints); axis = (axis + 1) % 3)
        spacing[axis] += std::max(16.0, std::floor(spacing[axis] / 256) * 16);
    const std::string text = fmt::format("{} {} {}", spacing.x, spacing.y, spacing.z);
    if (spacing != usable)
        diagnostics.note(
            fmt::format("the lightgrid would have over {} points, so gridsize becomes \"{}\"", kMaxGridPoints, text));
    if (spacing != asked || (!worldspawn.vector({"gridsize"}) && !worldspawn.text({"gridsize"}).empty()))
        worldspawn.set("gridsize", text);
}

GridSolver::GridSolver(GridPlaces places, const BakeScene& scene, Lifetime lifetime)
    : pointCount_(places.pointCount), lifetime_(lifetime), owners_(std::move(places.owners)),
      receivers_(std::move(places.receivers)), slots_(oneSlotEach(receivers_.size())),
      tiling_(receivers_, slots_, scene), tiles_(lifetime == Lifetime::Resident ? tiling_.tileCount() : 0) {}

GridPlaces placeGridPoints(const GridLayout& grid, const BakeScene& scene) {
    const Solids& solids = scene.solids();
    const auto rows = static_cast<std::size_t>(grid.counts.y) * grid.counts.z;
    std::vector<std::vector<std::pair<std::size_t, Receiver>>> byRow(rows);
    parallelFor(rows, [&](std::size_t row) {
        for (IVec3 cell(0, row % grid.counts.y, row / grid.counts.y); cell.x < grid.counts.x; ++cell.x)
            for (const Vec3& place : samplePlaces(grid.position(cell), grid.spacing, solids))
                byRow[row].emplace_back(grid.index(cell), Receiver{.position = place});
        for (std::size_t first = 0; first < byRow[row].size(); first += kLanes)
            bringOut(std::span(byRow[row]).subspan(first, std::min<std::size_t>(kLanes, byRow[row].size() - first)),
                     grid.spacing, scene);
    });
    GridPlaces places{.pointCount = grid.size()};
    for (const auto& row : byRow) {
        for (const auto& [owner, receiver] : row) {
            places.owners.push_back(owner);
            places.receivers.push_back(receiver);
        }
    }
    return places;
}

/// The light at each receiver, as a GridSolution of that length.
GridSolution GridSolver::solveReceivers(const Solution& solution, const BakeJob& job, bool forProbes) {
    // A point has no neighbours to share the sampled lights with, and players blur it as they move: so fewer of them.
    BakeJob gridJob = job;
    gridJob.effort.sampledLights /= 2;
    gridJob.effort.levelsPerRay *= 4;
    allotment_.renew(tiling_, gridJob);
    std::vector<int> styles;
    styles.reserve(solution.layers.size());
    for (const LightLayer& layer : solution.layers)
        styles.push_back(layer.style);
    const bool continues = std::exchange(styles_, styles) == styles && allotment_.continues();
    std::vector<PassChange> changes;
    for (const int style : styles) {
        const auto wanted = [&](const Channel& channel) { return channel.style == style && !job.options.bounceOnly; };
        changes.push_back(continues ? allotment_.change(job, Share::Whole, true, wanted)
                                    : PassChange{.come = allotment_.pass(job, Share::Whole, true, wanted)});
    }
    const int rays = gridBounces(job) || job.sources.world.floodLight || gridIsDirty(job) ? job.effort.gridRays : 0;
    const std::vector<Vec3> fine = sphereDirections(rays);
    const std::vector<Vec3> coarse = sphereDirections(rays / 4);

    GridSolution result{std::vector<GridSample>(receivers_.size()),
                        {styles.size(), std::vector<GridLight>(receivers_.size())},
                        std::vector<Harmonics>(forProbes ? receivers_.size() : 0)};
    const auto lightOfPoint = [&](int point, Archive& archive) {
        if (forProbes)
            return archive(result.harmonics[point]);
        archive(result.points[point]);
        for (std::vector<GridLight>& layer : result.layers)
            archive(layer[point]);
    };
    shareBatches(tiling_, job, forProbes ? "probes" : "lightgrid", lightOfPoint, [&](std::size_t batch) {
        Laps laps(job.meter);
        const std::vector<Tile> tiles = tiling_.batch(batch);
        std::vector<std::vector<Candidate>> nearBatch;
        nearBatch.reserve(changes.size());
        for (const PassChange& change : changes)
            nearBatch.push_back(lightsNear(tiles, change.come, job));
        std::vector<GridBeam> traced;
        std::vector<std::vector<Arrival>> arrivals(styles.size());
        for (std::size_t number = 0; number < tiles.size(); ++number) {
            TileLight passing;
            TileLight& light = lifetime_ == Lifetime::Resident ? tiles_[tiling_.firstTileOf(batch) + number] : passing;
            if (!continues)
                light.beams.assign(styles.size(), {});
            for (std::size_t layer = 0; layer < styles.size(); ++layer) {
                std::vector<GridBeam>& beams = light.beams[layer];
                dropChanged(beams, allotment_, changes[layer].gone);
                traced.clear();
                traceBeams(tiles[number], nearBatch[layer], changes[layer].come, gridJob, traced);
                // Growing by doubling would waste a third of the largest store that a resident baker has.
                beams.reserve(beams.size() + traced.size());
                beams.insert(beams.end(), traced.begin(), traced.end());
            }
            const std::vector<Vec3>& directions = isImportant(tiles[number], job.scene.level()) ? fine : coarse;
            if (!light.sphere)
                light.sphere = gatherSphere(tiles[number], directions, solution.reflectors.get(), job);
            storeTile(tiles[number], light.beams, *light.sphere, directions, solution, job, arrivals, result);
        }
        laps.chargeGrid();
    });
    return result;
}

std::vector<Harmonics> GridSolver::solveHarmonics(const Solution& solution, const BakeJob& job) {
    return solveReceivers(solution, job, true).harmonics;
}

GridSolution GridSolver::solve(const Solution& solution, const BakeJob& job) {
    const GridSolution sampled = solveReceivers(solution, job, false);

    // A point inside a wall takes the darker side, so that it carries no light through.
    const auto brightness = [](const GridLight& light) { return luminance(light.ambient + light.directed); };
    GridSolution result{std::vector<GridSample>(pointCount_),
                        {sampled.layers.size(), std::vector<GridLight>(pointCount_)}};
    for (std::size_t index = 0; index < owners_.size(); ++index) {
        const std::size_t point = owners_[index];
        const bool first = !result.points[point].open;
        if (first || brightness(sampled.layers[0][index]) < brightness(result.layers[0][point]))
            result.points[point] = sampled.points[index];
        for (std::size_t layer = 0; layer < sampled.layers.size(); ++layer)
            if (first || brightness(sampled.layers[layer][index]) < brightness(result.layers[layer][point]))
                result.layers[layer][point] = sampled.layers[layer][index];
    }
    return result;
}

} // namespace q3kiln
