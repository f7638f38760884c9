#include "apps/viewer/server/picker.h"

#include "bsp/level/mesh.h"
#include "core/text.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// The face with that shader which holds `point`, as a place whose line is the face's own.
std::optional<MapPlace> faceAt(const Map& map, int group, const std::string& shader, const DVec3& point) {
    constexpr double kNear = 0.1;
    const auto isBehind = [&](const MapFace& face) { return face.plane.distanceTo(point) < kNear; };
    for (const MapEntity& entity : map.entities) {
        for (const MapBrush& brush : entity.brushes) {
            if (brush.place.group != group || !std::ranges::all_of(brush.faces, isBehind))
                continue;
            for (const MapFace& face : brush.faces)
                if (face.plane.distanceTo(point) > -kNear && equalsIgnoringCase(face.shader, shader))
                    return MapPlace{brush.place.entity, brush.place.brush, face.line, group};
        }
    }
    return std::nullopt;
}

} // namespace

Picker::Picker(Level level, std::optional<Map> map, const Assets& assets, float patchError)
    : level_(std::move(level)), map_(std::move(map)), rays_(gatherParts(assets, patchError)) {}

const std::vector<Triangle>& Picker::gatherParts(const Assets& assets, float patchError) {
    addParts(0, level_.models.front(), assets, patchError);
    for (int i = 1; i < std::ssize(level_.entities); ++i) {
        const Entity& entity = level_.entities[i];
        const std::string_view name = entity.text({"model"});
        const double model = name.starts_with('*') ? parseNumber(name.substr(1)).value_or(0) : 0;
        if (model >= 1 && model < static_cast<double>(level_.models.size()) &&
            !startsWithIgnoringCase(entity.classname(), "trigger_"))
            addParts(i, level_.models[static_cast<std::size_t>(model)], assets, patchError);
    }
    return triangles_;
}

void Picker::addParts(int entity, const Model& model, const Assets& assets, float patchError) {
    const Vec3 origin = entity == 0 ? Vec3(0) : Vec3(level_.entities[entity].origin());
    for (int surface = model.firstSurface; surface < model.firstSurface + model.surfaceCount; ++surface) {
        const LevelShader& compiled = level_.shaders[level_.surfaces[surface].shader];
        const Shader& shader = assets.shader(compiled.name);
        if (!shader.isDrawn() || (compiled.surfaceFlags & surface_flags::kNoDraw) != 0)
            continue;
        const Mesh mesh = surfaceMesh(level_.surfaces[surface], patchError);
        const auto corner = [&](std::size_t i) { return mesh.vertices[mesh.indices[i]].position + origin; };
        const int first = static_cast<int>(triangles_.size());
        for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3)
            triangles_.push_back({corner(i), corner(i + 1), corner(i + 2)});
        parts_.push_back({entity, surface, shader.twoSided, first, static_cast<int>(triangles_.size())});
    }
}

std::optional<Pick> Picker::pick(const Vec3& origin, const Vec3& direction) const {
    Ray ray{.origin = origin, .direction = direction};
    while (const std::optional<Hit> hit = nearestHit(rays_, ray)) {
        const Part& part = *std::ranges::upper_bound(parts_, hit->triangle, {}, &Part::endTriangle);
        const Triangle& t = triangles_[hit->triangle];
        if (part.twoSided || glm::dot(glm::cross(t[1] - t[0], t[2] - t[0]), direction) < 0)
            return describe(part, t[0] + (t[1] - t[0]) * hit->u + (t[2] - t[0]) * hit->v);
        // The back of a face is not drawn, so the ray goes on.
        ray.start = std::max(ray.start, hit->t) * 1.00001F + 1e-4F;
    }
    return std::nullopt;
}

Pick Picker::describe(const Part& part, const Vec3& point) const {
    const Surface& surface = level_.surfaces[part.surface];
    Pick pick{.shader = level_.shaders[surface.shader].name,
              .classname = std::string(level_.entities[part.entity].classname()),
              .lightmapped = surface.lightmap[0] != kNoLightmap,
              .point = point,
              .triangles = {triangles_.begin() + part.firstTriangle, triangles_.begin() + part.endTriangle}};
    if (!level_.source)
        return pick;
    const bool mayBeMerged = surface.type != SurfaceType::Patch && surface.place.brush >= 0;
    const std::optional<MapPlace> face =
        map_ && mayBeMerged ? faceAt(*map_, surface.place.group, pick.shader, point) : std::nullopt;
    const MapPlace place = face.value_or(surface.place);
    pick.where = {level_.source->mapName, place.line, place.entity, place.brush};
    pick.exactBrush = face || !mayBeMerged;
    for (int group = place.group; group >= 0; group = level_.source->groups[group].parent)
        pick.groups.insert(pick.groups.begin(), level_.source->groups[group]);
    return pick;
}

} // namespace q3kiln
