#include "bsp/level/placement.h"

#include "bsp/settings/entity_keys.h"

#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// Counter-clockwise seen from the tip of the axis. Quarter turns are exact.
glm::dmat3 turn(int axis, double degrees) {
    const auto exact = [](double value) { return glm::abs(value) < 1e-12 ? 0 : value; };
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    glm::dmat3 matrix{1};
    matrix[u][u] = matrix[v][v] = exact(std::cos(degrees * kRadiansPerDegree));
    matrix[u][v] = exact(std::sin(degrees * kRadiansPerDegree));
    matrix[v][u] = -matrix[u][v];
    return matrix;
}

glm::dmat3 axesOf(const Entity& keys, const DVec3& scale) {
    const DVec3 angles =
        placementKey("angles").givenVector(keys).value_or(DVec3(0, placementKey("angle").number(keys), 0));
    glm::dmat3 axes = turn(2, angles[1]) * turn(1, angles[0]) * turn(0, angles[2]);
    for (int axis = 0; axis < 3; ++axis)
        axes[axis] *= glm::abs(scale[axis]) < 1e-9 ? 1 : std::clamp(scale[axis], -1e9, 1e9);
    return axes;
}

void moveScenery(Level& level, bool enlarge) {
    const auto sky = std::find_if(level.entities.begin(), level.entities.end(),
                                  [](const Entity& entity) { return entity.is("_skybox"); });
    if (!level.source || sky == level.entities.end())
        return;
    const int number = level.source->entityPlaces[sky - level.entities.begin()].entity;
    const Pose pose = enlarge ? sceneryPose(*sky) : sceneryPose(*sky).inverse();
    for (Surface& surface : level.surfaces)
        if (number >= 0 && surface.place.entity == number)
            pose.apply(surface);
}

} // namespace

Pose Pose::inverse() const {
    const glm::dmat3 back = glm::inverse(axes);
    return {back, back * -origin};
}

void Pose::apply(Surface& surface) const {
    const glm::dmat3 forNormals = glm::transpose(glm::inverse(axes));
    const auto move = [&](Vec3& point) { point = axes * DVec3(point) + origin; };
    const auto aim = [&](Vec3& normal) { normal = unitOr(forNormals * DVec3(normal), DVec3(normal)); };
    for (Vertex& vertex : surface.vertices) {
        move(vertex.position);
        aim(vertex.normal);
    }
    aim(surface.normal);
    std::ranges::for_each(surface.foliageOrigins, move);
    if (surface.type == SurfaceType::Flare)
        move(surface.flareOrigin);
    if (surface.type == SurfaceType::Patch) {
        auto [low, high] = surface.patchGroupBounds;
        move(low);
        move(high);
        surface.patchGroupBounds = {glm::min(low, high), glm::max(low, high)};
    }
    if (glm::determinant(axes) < 0)
        reverseWinding(surface);
}

Pose modelPose(const Entity& keys) {
    const DVec3 scale = modelKey("modelscale_vec").givenVector(keys).value_or(modelKey("modelscale").vector(keys));
    return {axesOf(keys, scale), keys.origin()};
}

Pose sceneryPose(const Entity& keys) {
    const glm::dmat3 axes = axesOf(keys, skyBoxKey("_scale").vector(keys));
    return {axes, axes * -keys.origin()};
}

void shrinkScenery(Level& level) {
    moveScenery(level, false);
}

void enlargeScenery(Level& level) {
    moveScenery(level, true);
}

void reverseWinding(Surface& surface) {
    std::reverse(surface.indices.begin(), surface.indices.end());
    for (int row = 0; row < surface.patchSize.y; ++row) {
        const auto first = surface.vertices.begin() + static_cast<std::ptrdiff_t>(row) * surface.patchSize.x;
        std::reverse(first, first + surface.patchSize.x);
    }
}

} // namespace q3kiln
