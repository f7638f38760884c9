#include "light/level/scene/scene_parts.h"

#include "light/baker/charts/sheets.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// The axis that every triangle faces within 45 degrees or so, if there is one.
std::optional<int> projectionAxis(const BakeMesh& surface) {
    Vec3 sum{0};
    for (int triangle = 0; triangle < surface.triangleCount(); ++triangle)
        sum += areaVector(surface.triangle(triangle));
    const Vec3 mean = unitOr(sum, Vec3{0});
    const int axis = dominantAxis(mean);
    for (int triangle = 0; triangle < surface.triangleCount(); ++triangle) {
        const Vec3 normal = unitOr(areaVector(surface.triangle(triangle)), mean);
        if (glm::dot(normal, mean) < 0.999F && normal[axis] * glm::sign(mean[axis]) < 0.7F)
            return std::nullopt;
    }
    return axis;
}

/// The lattice coordinate of each control column (direction 0) or row (1): a whole number of luxels in all, shared
/// among the blocks by their longest curves.
std::vector<float> spacedByLength(const Surface& patch, int direction, float sampleSize, int maxSide) {
    const int along = patch.patchSize[direction];
    const auto control = [&](int at, int line) {
        return patch.vertices[direction == 0 ? line * patch.patchSize.x + at : at * patch.patchSize.x + line].position;
    };
    std::vector<float> places(along);
    for (int at = 0; at + 2 < along; at += 2) {
        float longest = 0.01F;
        for (int line = 0; line < patch.patchSize[1 - direction]; ++line) {
            // Gravesen's estimate of a quadratic's length, from its chord and its control polygon.
            const float chord = glm::distance(control(at, line), control(at + 2, line));
            const float polygon = glm::distance(control(at, line), control(at + 1, line)) +
                                  glm::distance(control(at + 1, line), control(at + 2, line));
            longest = std::max(longest, (2 * chord + polygon) / 3);
        }
        places[at + 1] = places[at] + longest / 2;
        places[at + 2] = places[at] + longest;
    }
    const float length = places.back();
    // Never fewer luxels than control points, so that a thin pipe is still shaded all the way round.
    const float steps =
        std::min(std::max(std::ceil(length / sampleSize - kLatticeEpsilon), static_cast<float>(along - 1)),
                 static_cast<float>(maxSide - 1));
    for (float& place : places)
        place *= steps / length;
    return places;
}

} // namespace

void chartPatch(const Surface& patch, int maxSide, BakeMesh& mesh, SurfaceFacts& facts) {
    float& sampleSize = mesh.charts.scale = mesh.settings.sampleSize;
    if (const std::optional<int> axis = projectionAxis(mesh)) {
        Bounds bounds;
        for (const Vertex& control : patch.vertices)
            bounds.add(control.position);
        const Vec2 size = projected(bounds.size(), *axis);
        sampleSize = std::max(sampleSize, std::max(size.x, size.y) / static_cast<float>(maxSide - 3));
        for (const Vertex& control : patch.vertices)
            facts.controlUv.push_back(projected(control.position + facts.offset, *axis) / sampleSize);
    } else {
        const std::vector<float> columns = spacedByLength(patch, 0, sampleSize, maxSide);
        for (const float row : spacedByLength(patch, 1, sampleSize, maxSide))
            for (const float column : columns)
                facts.controlUv.emplace_back(column, row);
    }

    // Lightmap coordinates are control values like any other, so tessellating gives those that the engine will use.
    Surface mapped = patch;
    for (std::size_t control = 0; control < mapped.vertices.size(); ++control)
        mapped.vertices[control].lightmapUv[0] = facts.controlUv[control];
    const Mesh drawn = tessellatePatch(mapped, facts.cuts);
    for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex)
        mesh.vertices[vertex].chartUv = drawn.vertices[vertex].lightmapUv[0];
}

} // namespace q3kiln
