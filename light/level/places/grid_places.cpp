#include "light/level/places/grid_places.h"

#include "bsp/settings/entity_keys.h"
#include "core/parallel.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// Where a point of the grid is sampled. One that is buried moves to the nearest open place within half a cell; if the
/// other side of the wall is open too, it is sampled on both.
std::vector<Vec3> samplePlaces(const Vec3& point, const Vec3& spacing, const Solids& solids) {
    if (solids.isOpen(point))
        return {point};
    const float depth = solids.depthAt(point);
    const auto mayBeOpenWithin = [&](const Vec3& reach) {
        return depth < glm::length(reach) && solids.hasOpenCellIn({point - reach, point + reach});
    };
    if (!mayBeOpenWithin(spacing / 2.0F))
        return {};
    if (const std::optional<Vec3> near = mayBeOpenWithin(Vec3{2}) ? solids.openPointNear(point) : std::nullopt)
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
void bringOut(std::span<Vec3> points, const Vec3& spacing, const TracedScene& scene) {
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
            rays.origin.set(lane, points[lane] - direction * kOnFace);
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
    for (int lane = 0; lane < count; ++lane)
        if (nearest[lane] < std::numeric_limits<float>::max())
            points[lane] = moved[lane];
}

} // namespace

void settleGridSize(Level& level, Diagnostics& diagnostics) {
    Entity& worldspawn = level.entities[0];
    const Key& key = worldKey("gridsize");
    const DVec3 asked = key.vector(worldspawn);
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
    if (spacing != asked || (!key.givenVector(worldspawn) && !key.text(worldspawn).empty()))
        worldspawn.set(key.name(), text);
}

GridPlaces placeGridPoints(const GridLayout& grid, const TracedScene& scene) {
    std::vector<GridPlaces> rows(static_cast<std::size_t>(grid.counts.y) * grid.counts.z);
    parallelFor(rows.size(), [&](std::size_t number) {
        GridPlaces& row = rows[number];
        for (IVec3 cell(0, number % grid.counts.y, number / grid.counts.y); cell.x < grid.counts.x; ++cell.x) {
            // Most of a level's box is void.
            constexpr int kRun = 8;
            if (cell.x % kRun == 0 &&
                !scene.solids().hasOpenCellIn({grid.position(cell) - grid.spacing / 2.0F,
                                               grid.position(cell + IVec3(kRun - 1, 0, 0)) + grid.spacing / 2.0F})) {
                cell.x += kRun - 1;
                continue;
            }
            for (const Vec3& place : samplePlaces(grid.position(cell), grid.spacing, scene.solids())) {
                row.positions.push_back(place);
                row.owners.push_back(grid.index(cell));
            }
        }
        for (std::size_t first = 0; first < row.positions.size(); first += kLanes)
            bringOut(
                std::span(row.positions).subspan(first, std::min<std::size_t>(kLanes, row.positions.size() - first)),
                grid.spacing, scene);
    });
    GridPlaces places{.pointCount = grid.size()};
    for (const GridPlaces& row : rows) {
        places.positions.insert(places.positions.end(), row.positions.begin(), row.positions.end());
        places.owners.insert(places.owners.end(), row.owners.begin(), row.owners.end());
    }
    return places;
}

} // namespace q3kiln
