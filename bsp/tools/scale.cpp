#include "bsp/tools/scale.h"

#include "bsp/file/bsp_limits.h"
#include "bsp/file/container.h"
#include "bsp/level/level_queries.h"
#include "bsp/level/placement.h"
#include "core/text.h"
#include "q3kiln/core/diagnostics.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <span>

namespace q3kiln {
namespace {

void scalePlane(Plane& plane, const DVec3& factors) {
    const DVec3 normal = DVec3(plane.normal) / factors;
    if (const double length = glm::length(normal); length > 0)
        plane = {normal / length, static_cast<float>(plane.dist / length)};
}

void scaleBox(BasicBounds<int>& box, const DVec3& factors) {
    const auto scaled = [&](const IVec3& corner) { return glm::clamp(DVec3(corner) * factors, -2e9, 2e9); };
    box = {glm::floor(scaled(box.min)), glm::ceil(scaled(box.max))};
}

void setVector(Entity& entity, std::string_view key, const Vec3& value) {
    entity.set(key, fmt::format("{} {} {}", value.x, value.y, value.z));
}

/// A door moves up for an angle of -1, and down for -2.
int axisOfMotion(const Entity& entity) {
    const double angle = entity.number({"angle"}).value_or(0);
    if (angle == -1 || angle == -2)
        return 2;
    return std::abs(std::sin(angle * kRadiansPerDegree)) < 0.707 ? 0 : 1;
}

void scaleEntity(Entity& entity, const ScaleOptions& options) {
    const DVec3 lift{0, 0, startsWithIgnoringCase(entity.classname(), "info_player_") ? options.spawnHeight : 0};
    if (entity.vector({"origin"}))
        setVector(entity, "origin", (entity.origin() + lift) * DVec3(options.factors) - lift);
    for (const auto& [key, axis] : {std::pair{"height", 2}, {"lip", axisOfMotion(entity)}})
        if (const std::optional<double> length = entity.number({key}))
            entity.set(key, fmt::format("{}", static_cast<float>(*length * options.factors[axis])));
}

/// A record has a cell's number, a normal, four corners and a model's name.
void scaleAdvertisements(std::string& lump, const Vec3& factors) {
    constexpr std::size_t kRecordBytes = 128;
    std::array<Vec3, 5> vectors{};
    for (std::size_t at = 0; at + kRecordBytes <= lump.size(); at += kRecordBytes) {
        std::memcpy(vectors.data(), &lump[at + sizeof(int)], sizeof vectors);
        vectors[0] = unitOr(vectors[0] / factors, vectors[0]);
        for (Vec3& corner : std::span(vectors).subspan(1))
            corner *= factors;
        std::memcpy(&lump[at + sizeof(int)], vectors.data(), sizeof vectors);
    }
}

} // namespace

Level scaledLevel(Level level, const ScaleOptions& options) {
    const DVec3 factors = options.factors;
    const Pose pose{glm::dmat3(DVec3{factors.x, 0, 0}, DVec3{0, factors.y, 0}, DVec3{0, 0, factors.z})};
    setVector(level.entities[0], "gridsize", gridLayout(level).spacing * options.factors);
    for (Entity& entity : level.entities)
        scaleEntity(entity, options);
    for (Plane& plane : level.planes) {
        scalePlane(plane, factors);
        if (!(std::abs(plane.dist) <= kMaxBspCoordinate))
            throw Error("at that scale, the level is too large to store");
    }
    for (Node& node : level.nodes)
        scaleBox(node.bounds, factors);
    for (Leaf& leaf : level.leaves)
        scaleBox(leaf.bounds, factors);
    for (Model& model : level.models)
        if (!model.bounds.empty())
            model.bounds = {model.bounds.min * options.factors, model.bounds.max * options.factors};
    for (Surface& surface : level.surfaces) {
        pose.apply(surface);
        if (surface.bake.charting.unwraps())
            surface.bake.charting.scale *= largest(options.factors);
    }
    for (ExtraLump& lump : level.extraLumps)
        if (lump.name == bsp_file::kAdvertisementsName)
            scaleAdvertisements(lump.bytes, options.factors);
    if (level.source) {
        for (SourceEntity& light : level.source->lights)
            scaleEntity(light.keys, options);
        for (std::vector<Plane>& volume : level.source->importance)
            for (Plane& plane : volume)
                scalePlane(plane, factors);
    }
    // Rounding may have put an edge of the world on the other side of a row of points.
    if (gridLayout(level).size() != level.grid.size())
        level.grid.clear();
    return level;
}

} // namespace q3kiln
