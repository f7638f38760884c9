#include "q3kiln/light/solve/grid.h"

#include "q3kiln/core/parallel.h"
#include "q3kiln/core/vectorised.h"
#include "q3kiln/light/scene/hashing.h"
#include "q3kiln/light/solve/shadows.h"
#include "q3kiln/light/solve/sharing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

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

Vec3 sphereDirection(int ray, int count) {
    const double height = 1 - (2.0 * ray + 1) / count;
    const double angle = 2 * std::numbers::pi * glm::fract((ray + 0.5) * std::numbers::phi);
    return Vec3(std::cos(angle), std::sin(angle), 0) * static_cast<float>(std::sqrt(1 - height * height)) +
           Vec3(0, 0, height);
}

/// Adds what rays in all directions bring to each layer's arrivals. Returns the floodlight's ambient part.
LaneVectors gatherSphere(const Tile& tile, const std::vector<Vec3>& directions, const Solution& solution, bool bounce,
                         const BakeJob& job, std::vector<std::vector<Arrival>>& arrivals) {
    const Occluders& occluders = job.scene.surroundings();
    const std::optional<FloodLight>& flood = job.sources.world.floodLight;
    // A ray stands for 4 pi / n of the sphere, and light that fills the view of a surface, pi of it, gives its
    // strength.
    const float share = 4 / static_cast<float>(directions.size());
    LaneVectors flooded;
    LaneVectors passed;
    RayPacket packet;
    packet.origin = tile.position;
    for (const Vec3& direction : directions) {
        for (int lane = 0; lane < kLanes; ++lane)
            packet.direction.set(lane, direction);
        packet.end.fill(std::numeric_limits<float>::infinity());
        const HitPacket hits = occluders.opaque().nearest(packet, tile.active);
        packet.end = hits.t;
        const bool filtered =
            occluders.hasFilters() && occluders.filter(packet, tile.active, job.scene.textures(), passed) != 0;
        for (std::vector<Arrival>& layer : arrivals)
            layer.emplace_back().direction = packet.direction;
        forLanes(tile.active, [&](int lane) {
            const int face = hits.triangle[lane];
            const bool open = face < 0 || occluders.faces()[face].sky;
            const Vec3 weight = (filtered ? passed[lane] : Vec3{1}) * share;
            if (flood)
                flooded.set(lane,
                            flooded[lane] + floodAlong(*flood, open ? flood->distance : hits.t[lane]) * share / 2.0F);
            if (open || !bounce)
                return;
            if (!solution.reflectors) {
                const Hit hit{face, hits.t[lane], hits.u[lane], hits.v[lane]};
                const std::uint64_t seed = mixHash(mixHash(0, tile.position[lane], 64), direction, 4096);
                for (std::size_t layer = 0; layer < arrivals.size(); ++layer)
                    arrivals[layer].back().colour.set(
                        lane, solution.layers[layer].paths->bouncedAlong(direction, hit, 1, seed) * weight);
            } else {
                const std::uint32_t reflector =
                    solution.reflectors->at(face, hits.u[lane], hits.v[lane], hits.t[lane], direction, 1);
                for (std::size_t layer = 0; layer < arrivals.size(); ++layer)
                    arrivals[layer].back().colour.set(lane, solution.layers[layer].reflected[reflector] * weight);
            }
        });
    }
    job.rays += directions.size() * std::popcount(tile.active);
    if (flood) {
        Arrival& fromAbove = arrivals[0].emplace_back();
        fromAbove.direction.z.fill(1);
        for (int lane = 0; lane < kLanes; ++lane) {
            fromAbove.colour.set(lane, flooded[lane] * (1 - kAmbientShare));
            flooded.set(lane, flooded[lane] * kAmbientShare);
        }
    }
    return flooded;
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

/// The light at each receiver, as a GridSolution of that length.
GridSolution solveReceivers(const std::vector<Receiver>& receivers, const Solution& solution, const BakeJob& job) {
    const std::vector<Slot> slots = oneSlotEach(receivers.size());
    const Tiling tiling(receivers, slots, job.scene);
    // A point has no neighbours to share the sampled lights with, and players blur it as they move: so fewer of them.
    BakeJob gridJob = job;
    gridJob.effort.sampledLights /= 2;
    gridJob.effort.levelsPerRay *= 4;
    const LightPlan plan = planLights(tiling, job.sources, job.scene, gridJob.effort);
    std::vector<DirectPass> passes;
    passes.reserve(solution.layers.size());
    for (const LightLayer& layer : solution.layers)
        passes.push_back(directPass(job, plan, Share::Whole, true, [&](const Channel& channel) {
            return channel.style == layer.style && !job.options.bounceOnly;
        }));
    const bool bounce = job.options.bounces > 0 && job.options.grid.bounce;
    std::vector<Vec3> directions;
    for (int ray = 0; ray < job.effort.gridRays && (bounce || job.sources.world.floodLight); ++ray)
        directions.push_back(sphereDirection(ray, job.effort.gridRays));

    GridSolution result{std::vector<GridSample>(receivers.size()),
                        {passes.size(), std::vector<GridLight>(receivers.size())}};
    const auto lightOfPoint = [&](int point, Parcel& parcel) {
        parcel(result.points[point]);
        for (std::vector<GridLight>& layer : result.layers)
            parcel(layer[point]);
    };
    shareBatches(tiling, job, "lightgrid", lightOfPoint, [&](std::size_t batch) {
        const std::vector<Tile> tiles = tiling.batch(batch);
        std::vector<std::vector<Candidate>> nearBatch;
        nearBatch.reserve(passes.size());
        for (const DirectPass& pass : passes)
            nearBatch.push_back(lightsNear(tiles, pass, job));
        std::vector<std::vector<Arrival>> arrivals(passes.size());
        for (const Tile& tile : tiles) {
            for (std::size_t layer = 0; layer < passes.size(); ++layer)
                traceDirect(tile, nearBatch[layer], passes[layer], false, gridJob, arrivals[layer]);
            const LaneVectors flooded =
                directions.empty() ? LaneVectors{} : gatherSphere(tile, directions, solution, bounce, job, arrivals);
            const LaneVectors main = mainDirections(arrivals);
            for (std::size_t layer = 0; layer < passes.size(); ++layer) {
                const Lanes<GridLight> lights = splitLight(arrivals[layer], main, job.options.grid);
                forLanes(tile.active, [&](int lane) { result.layers[layer][tile.item[lane]] = lights[lane]; });
            }
            forLanes(tile.active, [&](int lane) {
                result.points[tile.item[lane]] = {true, main[lane]};
                if (!job.options.bounceOnly)
                    result.layers[0][tile.item[lane]].ambient += job.sources.world.ambient + flooded[lane];
            });
        }
    });
    return result;
}

} // namespace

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

GridSolution solveGrid(const GridLayout& grid, const Solution& solution, const BakeJob& job) {
    const Solids& solids = job.scene.solids();
    const auto rows = static_cast<std::size_t>(grid.counts.y) * grid.counts.z;
    std::vector<std::vector<std::pair<std::size_t, Receiver>>> byRow(rows);
    parallelFor(rows, [&](std::size_t row) {
        for (IVec3 cell(0, row % grid.counts.y, row / grid.counts.y); cell.x < grid.counts.x; ++cell.x)
            for (const Vec3& place : samplePlaces(grid.position(cell), grid.spacing, solids))
                byRow[row].emplace_back(grid.index(cell), Receiver{.position = place});
        for (std::size_t first = 0; first < byRow[row].size(); first += kLanes)
            bringOut(std::span(byRow[row]).subspan(first, std::min<std::size_t>(kLanes, byRow[row].size() - first)),
                     grid.spacing, job.scene);
    });
    std::vector<Receiver> receivers;
    std::vector<std::size_t> owners;
    for (const auto& row : byRow) {
        for (const auto& [owner, receiver] : row) {
            owners.push_back(owner);
            receivers.push_back(receiver);
        }
    }
    const GridSolution sampled = solveReceivers(receivers, solution, job);

    // A point inside a wall takes the darker side, so that it carries no light through.
    const auto brightness = [](const GridLight& light) { return luminance(light.ambient + light.directed); };
    GridSolution result{std::vector<GridSample>(grid.size()),
                        {sampled.layers.size(), std::vector<GridLight>(grid.size())}};
    for (std::size_t index = 0; index < owners.size(); ++index) {
        const std::size_t point = owners[index];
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
