#include "light/baker/layers/occlusion.h"

#include "light/baker/indirect/cells.h"
#include "light/baker/indirect/gather.h"
#include "light/baker/work/distribution.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// This layer is seen on its own, with no texture or direct light to hide its noise.
constexpr int kFewestRays = 16;
constexpr int kMostRays = 256;

Lanes<int> openRays(const Tile& tile, const std::vector<Vec3>& directions, float distance, const BakeJob& job) {
    const Occluders& occluders = job.scene.surroundings();
    Lanes<std::array<Vec3, 2>> tangents;
    for (int lane = 0; lane < kLanes; ++lane)
        tangents[lane] = tangentsOf(tile.normal[lane]);
    RayPacket rays{.origin = tile.position};
    rays.end.fill(distance);
    Lanes<int> open{};
    for (const Vec3& local : directions) {
        for (int lane = 0; lane < kLanes; ++lane)
            rays.direction.set(lane,
                               tangents[lane][0] * local.x + tangents[lane][1] * local.y + tile.normal[lane] * local.z);
        const HitPacket hits = occluders.opaque().nearest(rays, tile.active);
        for (int lane = 0; lane < kLanes; ++lane)
            open[lane] += hits.triangle[lane] < 0 || occluders.faces()[hits.triangle[lane]].sky ? 1 : 0;
    }
    job.rays += directions.size() * std::popcount(tile.active);
    return open;
}

} // namespace

std::vector<Vec3> traceOpenness(const Layout& layout, float distance, const BakeJob& job) {
    const int count = std::clamp(job.effort.gatherRays * 2, kFewestRays, kMostRays);
    std::array<std::vector<Vec3>, 4> directions;
    for (int phase = 0; phase < 4; ++phase)
        for (int ray = 0; ray < count; ++ray)
            directions[phase].push_back(gatherDirection(phase, ray, count));

    const LuxelCells cells(layout);
    const Tiling tiling(layout.receivers, cells.slots(), job.scene);
    std::vector<Vec3> bySlot(cells.slots().size(), Vec3{0});
    const auto result = [&](int slot, Archive& archive) { archive(bySlot[slot].x); };
    const TileWork work = [&](const Tile& tile, std::size_t) {
        const Lanes<int> open = openRays(tile, directions[tile.phase], distance, job);
        forLanes(tile.active, [&](int lane) {
            bySlot[tile.item[lane]].x = static_cast<float>(open[lane]) / static_cast<float>(count);
        });
    };
    runPass({"occlusion", [&](std::span<const Tile>) { return TileWork(work); }, result}, tiling, job);
    return cells.combine(bySlot);
}

} // namespace q3kiln
