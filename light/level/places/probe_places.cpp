#include "light/level/places/probe_places.h"

#include "core/parallel.h"
#include "light/baker/charts/sheets.h"
#include "light/level/places/grid_places.h"
#include "q3kiln/bsp/flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace q3kiln {
namespace {

/// Quake 3's player slides down a steeper slope, and needs this much room to crouch.
constexpr float kLeastWalkNormal = 0.7F;
constexpr float kCrouchHeight = 40;
constexpr std::uint32_t kStopsPlayers = contents::kSolid | contents::kPlayerClip;

/// About the knees and the head.
constexpr std::array kFloorHeights{16.0F, 48.0F};
/// Where there are probes above the floor, those of the grid hardly count.
constexpr float kFloorWeight = 32;
/// A wall is taken to lie this far behind its face, so that a point on the face still has the probes of its side.
constexpr float kWallDepth = 1;

std::vector<Triangle> floorsOf(const Level& level, const LevelScene& described) {
    std::vector<Triangle> floors;
    for (std::size_t number = 0; number < level.surfaces.size(); ++number) {
        const BakeMesh& mesh = described.scene.meshes()[number];
        if (mesh.sampling == Sampling::None || described.surfaces[number].sky ||
            (level.shaders[level.surfaces[number].shader].contents & kStopsPlayers) == 0)
            continue;
        for (int triangle = 0; triangle < mesh.triangleCount(); ++triangle)
            if (unitOr(areaVector(mesh.triangle(triangle)), Vec3{0}).z >= kLeastWalkNormal)
                floors.push_back(mesh.triangle(triangle));
    }
    return floors;
}

/// The points of a floor that lie under the middles of the squares of a lattice.
std::vector<Vec3> latticeOn(const Triangle& floor, float spacing) {
    const FlatTriangle flat{Vec2(floor[0]) / spacing - 0.5F, Vec2(floor[1]) / spacing - 0.5F,
                            Vec2(floor[2]) / spacing - 0.5F};
    const IVec2 first = glm::ceil(glm::min(flat[0], glm::min(flat[1], flat[2])));
    const IVec2 last = glm::floor(glm::max(flat[0], glm::max(flat[1], flat[2])));
    std::vector<Vec3> points;
    for (int y = first.y; y <= last.y && hasArea(flat); ++y)
        for (int x = first.x; x <= last.x; ++x)
            if (const Vec3 weights = barycentric(flat, Vec2(x, y)); largest(-weights) < 1e-4F)
                points.emplace_back((Vec2(x, y) + 0.5F) * spacing,
                                    glm::dot(weights, Vec3(floor[0].z, floor[1].z, floor[2].z)));
    return points;
}

std::vector<Vec3> floorPoints(const Level& level, const LevelScene& described, float spacing) {
    const TracedScene& scene = described.scene;
    const std::vector<Triangle> floors = floorsOf(level, described);
    double count = 0;
    for (const Triangle& floor : floors)
        count += areaVector(floor).z / 2 / (spacing * spacing) * kFloorHeights.size();
    if (count > static_cast<double>(kMaxProbes))
        throw Error(fmt::format("the floors would need {:.0f} probes, and the limit is {}; raise the probe spacing",
                                count, kMaxProbes));
    std::vector<Vec3> feet;
    for (const Triangle& floor : floors)
        std::ranges::copy(latticeOn(floor, spacing), std::back_inserter(feet));
    // Of floors that share an edge or lie on each other, the highest counts.
    std::ranges::sort(feet, {}, [](const Vec3& foot) { return std::tuple(foot.x, foot.y, -foot.z); });
    const auto isSame = [](const Vec3& a, const Vec3& b) { return Vec2(a) == Vec2(b) && a.z - b.z < kFloorHeights[0]; };
    feet.erase(std::unique(feet.begin(), feet.end(), isSame), feet.end());

    const auto isFree = [&](const Vec3& foot, float height) {
        const Vec3 point = foot + Vec3(0, 0, height);
        return scene.solids().isOpen(point) &&
               !anyBlocked(scene.surroundings().opaque(), {{foot, {0, 0, 1}, 1, height}});
    };
    std::vector<Vec3> points;
    for (const Vec3& foot : feet) {
        // Stairs are often under a ramp of clip, so only the head need be clear of that.
        constexpr float kHead = kCrouchHeight - 1;
        if (!isFree(foot, kHead) || (contentsAt(level, foot + Vec3(0, 0, kHead)) & kStopsPlayers) != 0)
            continue;
        for (const float height : kFloorHeights)
            if (isFree(foot, height))
                points.push_back(foot + Vec3(0, 0, height));
    }
    return points;
}

/// To the faces, the edges and the corners of a cube, in that order.
std::vector<Vec3> cubeSteps() {
    std::vector<Vec3> steps;
    for (int axes = 1; axes <= 3; ++axes)
        for (int code = 0; code < 27; ++code)
            if (const Vec3 step = IVec3(code / 9, code / 3 % 3, code % 3) - 1; glm::dot(step, step) == float(axes))
                steps.push_back(step);
    return steps;
}

/// Adds the plane of a face that lies at `offset` from the probe, unless a known wall already hides that.
void addWall(LightProbe& probe, const Vec3& offset, const Vec3& normal) {
    for (Vec3& wall : probe.walls) {
        if (wall == Vec3{0}) {
            const float distance = glm::dot(offset, normal);
            wall = normal * (distance + std::copysign(kWallDepth, distance));
            return;
        }
        if (glm::dot(offset, glm::normalize(wall)) > glm::length(wall) - 2 * kWallDepth)
            return;
    }
}

/// Nothing for a point inside a model or under a patch, which sees the backs of its faces.
std::optional<LightProbe> probeAt(const Vec3& point, const Vec3& reach, const std::vector<Vec3>& steps,
                                  const Occluders& occluders) {
    LightProbe probe{point};
    std::size_t backs = 0;
    std::vector<Ray> rays;
    rays.reserve(steps.size());
    for (const Vec3& step : steps)
        rays.push_back({point, step * reach});
    const std::vector<std::optional<Hit>> hits = nearestHits(occluders.opaque(), rays);
    for (std::size_t ray = 0; ray < rays.size(); ++ray) {
        const std::optional<Hit>& hit = hits[ray];
        if (!hit)
            continue;
        const Face& face = occluders.faces()[hit->triangle];
        backs += !face.twoSided && glm::dot(face.normal, rays[ray].direction) > 0 ? 1 : 0;
        if (hit->t <= 1)
            addWall(probe, rays[ray].direction * hit->t, face.normal);
    }
    return 4 * backs > steps.size() ? std::nullopt : std::optional(probe);
}

ProbeSet withProbesAt(ProbeSet set, const std::vector<Vec3>& points, const TracedScene& scene) {
    const std::vector<Vec3> steps = cubeSteps();
    std::vector<std::optional<LightProbe>> probes(points.size());
    parallelForRanges(points.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i)
            probes[i] = probeAt(points[i], set.reach, steps, scene.surroundings());
    });
    for (const std::optional<LightProbe>& probe : probes)
        if (probe)
            set.probes.push_back(*probe);
    return set;
}

} // namespace

std::vector<ProbeSet> placeProbes(const Level& level, const LevelScene& described, float floorSpacing) {
    const std::vector<Vec3> aboveFloors = floorPoints(level, described, floorSpacing);
    const GridLayout grid = gridLayout(level);
    const Vec3 floorReach{floorSpacing, floorSpacing, kFloorHeights[1] - kFloorHeights[0]};
    return {withProbesAt({"grid", grid.spacing}, placeGridPoints(grid, described.scene).positions, described.scene),
            withProbesAt({"floor", floorReach, kFloorWeight}, aboveFloors, described.scene)};
}

std::vector<Vec3> positionsOf(const std::vector<ProbeSet>& sets) {
    std::vector<Vec3> positions;
    for (const ProbeSet& set : sets)
        for (const LightProbe& probe : set.probes)
            positions.push_back(probe.position);
    return positions;
}

} // namespace q3kiln
