#include "bsp/compile/patches.h"

#include "bsp/compile/directives.h"
#include "bsp/compile/terrain.h"
#include "bsp/level/mesh.h"
#include "core/box_index.h"
#include "core/disjoint_sets.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

constexpr int kLargestGrid = 31;
constexpr double kSharedPointReach = 1;

/// Zero unless the patch is flat.
Vec3 flatNormal(const Surface& patch) {
    const Vertex& first = patch.vertices[0];
    const bool flat = std::all_of(patch.vertices.begin(), patch.vertices.end(), [&](const Vertex& vertex) {
        return glm::dot(vertex.normal, first.normal) > 0.9999F &&
               glm::abs(glm::dot(vertex.position - first.position, first.normal)) < 0.01F;
    });
    return flat ? first.normal : Vec3{0};
}

Surface partOfPatch(const MapPatch& patch, const IVec2& corner, const Shader& shader) {
    const IVec2 size = glm::min(patch.size - corner, kLargestGrid);
    Surface surface{.type = SurfaceType::Patch, .patchSize = size, .place = patch.place};
    for (int row = 0; row < size.y; ++row) {
        for (int i = 0; i < size.x; ++i) {
            const int column = shader.geometry.invert ? size.x - 1 - i : i;
            const PatchControl& point = patch.points[(corner.y + row) * patch.size.x + corner.x + column];
            surface.vertices.push_back(
                {.position = point.position, .st = directedSt(shader, point.position, point.st)});
        }
    }
    for (int row = 0; row < size.y; ++row)
        for (int column = 0; column < size.x; ++column)
            surface.vertices[row * size.x + column].normal = patchPoint(surface, Vec2(column, row) / 2.0F).normal;
    surface.normal = flatNormal(surface);
    for (Vertex& vertex : surface.vertices)
        vertex.position += vertex.normal * shader.geometry.offset;
    return surface;
}

} // namespace

void addPatch(const MapPatch& patch, const Shader& shader, const BakeSettings& bake, const Location& where,
              std::vector<DraftSurface>& surfaces) {
    for (const PatchControl& point : patch.points)
        if (largest(glm::abs(point.position)) > kWorldLimit)
            throw Error(fmt::format("the patch reaches past {} units from the origin; move it", kWorldLimit), where);
    for (int y = 0; y + 1 < patch.size.y; y += kLargestGrid - 1) {
        for (int x = 0; x + 1 < patch.size.x; x += kLargestGrid - 1) {
            surfaces.push_back({partOfPatch(patch, {x, y}, shader), &shader});
            surfaces.back().surface.bake = withShader(bake, shader);
        }
    }
}

void addTerrainPatch(const MapPatch& patch, const Shader& written, Terrain& terrain, const Assets& assets,
                     const BakeSettings& bake, const Location& where, std::vector<DraftSurface>& surfaces) {
    std::vector<DVec3> corners(patch.points.size());
    std::ranges::transform(patch.points, corners.begin(), &PatchControl::position);
    const Terrain::Blend blend = terrain.blendOf(written, corners, assets);
    MapPatch lifted = patch;
    for (PatchControl& point : lifted.points)
        point.position.z += terrain.liftAt(point.position);
    const std::size_t first = surfaces.size();
    addPatch(lifted, *blend.shader, bake, where, surfaces);
    for (DraftSurface& draft : std::span(surfaces).subspan(first))
        for (Vertex& vertex : draft.surface.vertices)
            vertex.colour[0].a = terrain.alphaAt(vertex.position, blend.topGround);
}

DraftSurface asTriangles(const DraftSurface& patch, float step) {
    Mesh mesh = surfaceMesh(patch.surface, patchError(step));
    return {{.vertices = std::move(mesh.vertices),
             .indices = std::move(mesh.indices),
             .bake = patch.surface.bake,
             .place = patch.surface.place},
            patch.shader};
}

void groupPatches(std::vector<DraftSurface>& surfaces) {
    std::vector<Surface*> patches;
    std::vector<DVec3> points;
    std::vector<int> owners;
    for (DraftSurface& draft : surfaces) {
        if (draft.surface.type != SurfaceType::Patch)
            continue;
        for (const Vertex& vertex : draft.surface.vertices)
            points.emplace_back(vertex.position);
        owners.resize(points.size(), static_cast<int>(patches.size()));
        patches.push_back(&draft.surface);
    }
    DisjointSets groups(patches.size());
    const std::vector<int> near = groupNearPoints(points, kSharedPointReach);
    for (std::size_t i = 0; i < points.size(); ++i)
        groups.join(owners[i], owners[near[i]]);
    std::vector<Bounds> boxes(patches.size());
    for (std::size_t i = 0; i < points.size(); ++i)
        boxes[groups.find(owners[i])].add(Vec3(points[i]));
    for (std::size_t i = 0; i < patches.size(); ++i)
        patches[i]->patchGroupBounds = boxes[groups.find(static_cast<int>(i))];
}

} // namespace q3kiln
