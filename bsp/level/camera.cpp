#include "bsp/level/camera.h"

#include "bsp/level/level_queries.h"
#include "core/text.h"
#include "q3kiln/bsp/flags.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

constexpr float kEyeAboveOrigin = 26;
constexpr float kEyeAboveFloor = 50;

bool isOpen(const Level& level, const Vec3& point) {
    return level.leaves[leafAt(level, point)].cluster >= 0 && (contentsAt(level, point) & contents::kSolid) == 0;
}

/// The level view from `position` that reaches furthest before it meets a wall or leaves the level.
Camera longestView(const Level& level, const Vec3& position) {
    constexpr int kYaws = 16;
    constexpr int kMaxSteps = 256;
    constexpr float kStep = 16;
    Bounds extent = level.models[0].bounds;
    extent.add(position);
    Camera best{position};
    int longest = 0;
    for (int turn = 0; turn < kYaws; ++turn) {
        const Camera camera{position, 360.F * turn / kYaws};
        const Vec3 step = axesOf(camera).forward * kStep;
        int steps = 0;
        for (Vec3 at = position; steps < kMaxSteps && extent.contains(at) && isOpen(level, at); at += step)
            ++steps;
        if (steps > longest) {
            longest = steps;
            best = camera;
        }
    }
    return best;
}

/// The eye of a player who spawns at `origin` and lands on the floor, if there is one near.
Vec3 standingEye(const Level& level, const Vec3& origin) {
    constexpr int kMaxDrop = 256;
    for (int drop = 1; drop < kMaxDrop; ++drop) {
        const Vec3 feet = origin - Vec3(0, 0, drop);
        if (!isOpen(level, feet - Vec3{0, 0, 0.5F}))
            return feet + Vec3{0, 0, kEyeAboveFloor};
    }
    return origin + Vec3{0, 0, kEyeAboveOrigin};
}

std::optional<Camera> spawnCamera(const Level& level) {
    for (const KeyNames& patterns : {KeyNames{"info_player_start", "info_player_deathmatch"},
                                     KeyNames{"team_CTF_*player", "team_CTF_*spawn", "info_player_*"}}) {
        for (const Entity& entity : level.entities) {
            const auto named = [&](std::string_view pattern) { return matchesPattern(entity.classname(), pattern); };
            if (std::none_of(patterns.begin(), patterns.end(), named))
                continue;
            const Vec3 eye = standingEye(level, Vec3(entity.origin()));
            if (!isOpen(level, eye))
                continue;
            if (const auto angles = entity.vector({"angles"}))
                return Camera{eye, static_cast<float>(angles->y), static_cast<float>(angles->x)};
            if (const auto angle = entity.number({"angle"}))
                return Camera{eye, static_cast<float>(*angle)};
            return longestView(level, eye);
        }
    }
    return std::nullopt;
}

Camera overview(const Level& level, const Vec2& halfView) {
    std::vector<Vec3> points;
    Bounds bounds;
    const std::vector<Vec3> offsets = surfaceOffsets(level);
    for (std::size_t i = 0; i < level.surfaces.size(); ++i) {
        const Surface& surface = level.surfaces[i];
        if ((level.shaders[surface.shader].surfaceFlags & (surface_flags::kSky | surface_flags::kNoDraw)) != 0)
            continue;
        for (const Vertex& vertex : surface.vertices)
            bounds.add(points.emplace_back(vertex.position + offsets[i]));
    }
    Camera camera{Vec3{0}, 55, 35};
    if (points.empty())
        return camera;
    const CameraAxes axes = axesOf(camera);
    constexpr float kMargin = 1.05F;
    float distance = 1;
    for (const Vec3& point : points) {
        const Vec3 offset = point - bounds.centre();
        const Vec2 needed = glm::abs(Vec2{glm::dot(offset, axes.right), glm::dot(offset, axes.up)}) / halfView;
        distance = std::max(distance, kMargin * std::max(needed.x, needed.y) - glm::dot(offset, axes.forward));
    }
    camera.position = bounds.centre() - axes.forward * distance;
    return camera;
}

} // namespace

CameraAxes axesOf(const Camera& camera) {
    const double yaw = camera.yaw * kRadiansPerDegree;
    const double pitch = camera.pitch * kRadiansPerDegree;
    const Vec3 forward(std::cos(yaw) * std::cos(pitch), std::sin(yaw) * std::cos(pitch), -std::sin(pitch));
    const Vec3 right(std::sin(yaw), -std::cos(yaw), 0);
    return {forward, right, glm::cross(right, forward)};
}

Camera defaultCamera(const Level& level, const Vec2& halfView) {
    const std::optional<Camera> camera = spawnCamera(level);
    return camera ? *camera : overview(level, halfView);
}

} // namespace q3kiln
