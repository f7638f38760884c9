#include "bsp/level/camera.h"

#include "bsp/level/level_queries.h"
#include "bsp/settings/dialects.h"
#include "core/text.h"
#include "q3kiln/bsp/flags.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

constexpr float kEyeAboveOrigin = 26;
constexpr float kEyeAboveFloor = 50;

bool isEngineScene(const Level& level) {
    return factsOf(dialectOf(level.entities[0])).isEngine;
}

/// Where an eye can be. In an engine project, floors and walls may be brush entities.
class OpenSpace {
public:
    explicit OpenSpace(const Level& level) : level_(level) {
        const std::vector<int> owners = modelEntities(level);
        for (std::size_t i = 1; i < owners.size() && isEngineScene(level); ++i)
            if (owners[i] >= 0 && level.models[i].surfaceCount > 0)
                walls_.emplace_back(&level.models[i], level.entities[owners[i]].origin());
    }

    const Level& level() const { return level_; }

    bool holds(const Vec3& point) const {
        const auto buries = [&](const auto& wall) { return isInside(*wall.first, point - wall.second); };
        return level_.leaves[leafAt(level_, point)].cluster >= 0 &&
               (contentsAt(level_, point) & contents::kSolid) == 0 && std::ranges::none_of(walls_, buries);
    }

private:
    bool isInside(const Model& model, const Vec3& point) const {
        const auto isBehind = [&](const BrushSide& side) { return level_.planes[side.plane].distanceTo(point) <= 0; };
        const auto buries = [&](const Brush& brush) {
            return (level_.shaders[brush.shader].contents & contents::kSolid) != 0 &&
                   std::ranges::all_of(brush.sides, isBehind);
        };
        return model.bounds.contains(point) &&
               std::ranges::any_of(std::span(level_.brushes).subspan(model.firstBrush, model.brushCount), buries);
    }

    const Level& level_;
    std::vector<std::pair<const Model*, Vec3>> walls_; ///< each with its origin
};

/// The level view from `position` that reaches furthest before it meets a wall or leaves the level.
Camera longestView(const OpenSpace& space, const Vec3& position) {
    constexpr int kYaws = 16;
    constexpr int kMaxSteps = 256;
    constexpr float kStep = 16;
    Bounds extent = space.level().models[0].bounds;
    extent.add(position);
    Camera best{position};
    int longest = 0;
    for (int turn = 0; turn < kYaws; ++turn) {
        const Camera camera{position, 360.F * turn / kYaws};
        const Vec3 step = axesOf(camera).forward * kStep;
        int steps = 0;
        for (Vec3 at = position; steps < kMaxSteps && extent.contains(at) && space.holds(at); at += step)
            ++steps;
        if (steps > longest) {
            longest = steps;
            best = camera;
        }
    }
    return best;
}

/// The eye of a player who spawns at `origin` and lands on the floor, if there is one near.
Vec3 standingEye(const OpenSpace& space, const Vec3& origin) {
    constexpr int kMaxDrop = 256;
    for (int drop = 1; drop < kMaxDrop; ++drop) {
        const Vec3 feet = origin - Vec3(0, 0, drop);
        if (!space.holds(feet - Vec3{0, 0, 0.5F}))
            return feet + Vec3{0, 0, kEyeAboveFloor};
    }
    return origin + Vec3{0, 0, kEyeAboveOrigin};
}

std::optional<Camera> spawnCamera(const Level& level) {
    const OpenSpace space(level);
    for (const KeyNames& patterns : {KeyNames{"info_player_start", "info_player_deathmatch"},
                                     KeyNames{"team_CTF_*player", "team_CTF_*spawn", "info_player_*"}, KeyNames{}}) {
        for (const Entity& entity : level.entities) {
            const auto named = [&](std::string_view pattern) { return matchesPattern(entity.classname(), pattern); };
            if (patterns.size() > 0 ? std::ranges::none_of(patterns, named)
                                    : !isEngineScene(level) || !isPlayerStart(entity))
                continue;
            const Vec3 eye = standingEye(space, Vec3(entity.origin()));
            if (!space.holds(eye))
                continue;
            if (const auto angles = entity.vector({"angles"}))
                return Camera{eye, static_cast<float>(angles->y), static_cast<float>(angles->x)};
            if (const auto angle = entity.number({"angle"}))
                return Camera{eye, static_cast<float>(*angle)};
            return longestView(space, eye);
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

bool isPlayerStart(const Entity& entity) {
    constexpr std::string_view kPatterns[] = {"info_player*",   "player",      "*player_start*",
                                              "*player_spawn*", "playerstart", "playerspawn",
                                              "spawn*_player",  "spawn_point", "spawnpoint"};
    return std::ranges::any_of(kPatterns,
                               [&](std::string_view pattern) { return matchesPattern(entity.classname(), pattern); });
}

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
