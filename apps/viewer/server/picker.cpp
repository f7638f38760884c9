#include "apps/viewer/server/picker.h"

#include "bsp/level/brush_places.h"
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

Vec3 originOf(const Level& level, int entity) {
    return entity == 0 ? Vec3(0) : Vec3(level.entities[entity].origin());
}

const MapEntity* entityAt(const Map& map, const MapPlace& place) {
    const auto found =
        std::ranges::find(map.entities, place.entity, [](const MapEntity& entity) { return entity.place.entity; });
    return found != map.entities.end() ? &*found : nullptr;
}

} // namespace

Picker::Picker(Level level, std::optional<Map> map, const Assets& assets, float patchError)
    : level_(std::move(level)), map_(std::move(map)), rays_(gatherParts(assets, patchError)) {
    loadSeeThroughShaders(assets);
}

void Picker::loadSeeThroughShaders(const Assets& assets) {
    std::map<int, shading::ResolvedShader> resolved;
    std::vector<const shading::ResolvedShader*> needed;
    for (const Part& part : parts_) {
        const int number = level_.surfaces[part.surface].shader;
        if (const auto [entry, isNew] = resolved.try_emplace(number); isNew) {
            entry->second = shading::resolveShader(assets.shader(level_.shaders[number].name), assets);
            if (!entry->second.isOpaque())
                needed.push_back(&entry->second);
        }
    }
    const shading::TextureSet textures = shading::loadTextures(needed, assets);
    for (const auto& [number, shader] : resolved)
        if (!shader.isOpaque())
            seeThrough_.try_emplace(number, shader, textures, 1.0F);
}

const std::vector<Triangle>& Picker::gatherParts(const Assets& assets, float patchError) {
    addParts(0, 0, assets, patchError);
    for (int i = 1; i < std::ssize(level_.entities); ++i) {
        const Entity& entity = level_.entities[i];
        const std::string_view name = entity.text({"model"});
        const double model = name.starts_with('*') ? parseNumber(name.substr(1)).value_or(0) : 0;
        if (model >= 1 && model < static_cast<double>(level_.models.size()) &&
            !startsWithIgnoringCase(entity.classname(), "trigger_"))
            addParts(i, static_cast<int>(model), assets, patchError);
    }
    return triangles_;
}

void Picker::addParts(int entity, int number, const Assets& assets, float patchError) {
    const Model& model = level_.models[number];
    const Vec3 origin = originOf(level_, entity);
    for (int surface = model.firstSurface; surface < model.firstSurface + model.surfaceCount; ++surface) {
        const LevelShader& compiled = level_.shaders[level_.surfaces[surface].shader];
        const Shader& shader = assets.shader(compiled.name);
        if (!shader.isDrawn() || (compiled.surfaceFlags & surface_flags::kNoDraw) != 0)
            continue;
        const Mesh mesh = surfaceMesh(level_.surfaces[surface], patchError);
        const auto corner = [&](std::size_t i) {
            const Vertex& vertex = mesh.vertices[mesh.indices[i]];
            return shading::Corner{vertex.position, vertex.normal, vertex.st};
        };
        const int first = static_cast<int>(triangles_.size());
        for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
            const auto& [a, b, c] = corners_.emplace_back(std::array{corner(i), corner(i + 1), corner(i + 2)});
            triangles_.push_back({a.position + origin, b.position + origin, c.position + origin});
        }
        parts_.push_back({entity, number, surface, shader.twoSided, first, static_cast<int>(triangles_.size())});
    }
}

bool Picker::shows(const Part& part, const Hit& hit, const Vec3& eye, Drawn drawn) const {
    const auto found = seeThrough_.find(level_.surfaces[part.surface].shader);
    if (found == seeThrough_.end())
        return true;
    const shading::Fragment fragment{corners_[hit.triangle], {{hit.u, hit.v}}, eye, Vec3{0.5F}};
    constexpr Vec3 kBehind{0.3F, 0.4F, 0.2F};
    return found->second.covers(fragment) ||
           (drawn == Drawn::All && largest(glm::abs(found->second.shade(fragment, kBehind) - kBehind)) > 1.0F / 255);
}

std::optional<Pick> Picker::pick(const Vec3& origin, const Vec3& direction, Drawn drawn) const {
    Ray ray{.origin = origin, .direction = direction};
    while (const std::optional<Hit> hit = nearestHit(rays_, ray)) {
        const Part& part = *std::ranges::upper_bound(parts_, hit->triangle, {}, &Part::endTriangle);
        const Triangle& t = triangles_[hit->triangle];
        if ((part.twoSided || glm::dot(areaVector(t), direction) < 0) && shows(part, *hit, origin, drawn))
            return describe(part, t[0] + (t[1] - t[0]) * hit->u + (t[2] - t[0]) * hit->v, triangleNormal(t));
        ray.start = std::max(ray.start, hit->t) * 1.00001F + 1e-4F;
    }
    return std::nullopt;
}

Pick Picker::describe(const Part& part, const Vec3& point, const Vec3& normal) const {
    const Surface& surface = level_.surfaces[part.surface];
    Pick pick{.shader = level_.shaders[surface.shader].name,
              .classname = std::string(level_.entities[part.entity].classname()),
              .lightmapped = surface.lightmap[0] != kNoLightmap,
              .point = point,
              .triangles = {triangles_.begin() + part.firstTriangle, triangles_.begin() + part.endTriangle}};
    if (!level_.source)
        return pick;
    const bool mayBeMerged = surface.type != SurfaceType::Patch && surface.place.brush >= 0;
    std::optional<MapPlace> exact;
    if (mayBeMerged && map_)
        exact = faceAt(*map_, surface.place.group, pick.shader, point);
    else if (mayBeMerged)
        exact = brushPlaceAt(level_, level_.models[part.model], surface, point - originOf(level_, part.entity), normal);
    const MapPlace place = exact.value_or(surface.place);
    pick.where = {level_.source->mapName, place.line, place.entity, place.brush};
    pick.exactBrush = exact || !mayBeMerged;
    // These are no entities of the game: their triangles have joined another's.
    if (place.entity > 0 && (place.brush < 0 || part.entity == 0))
        pick.classname = place.brush < 0 ? "misc_model" : "func_group";
    if (const MapEntity* entity = map_ ? entityAt(*map_, place) : nullptr) {
        pick.classname = entity->keys.classname();
        pick.model = entity->brushes.empty() ? entity->keys.text({"model"}) : "";
    }
    for (int group = place.group; group >= 0; group = level_.source->groups[group].parent)
        pick.groups.insert(pick.groups.begin(), level_.source->groups[group]);
    return pick;
}

} // namespace q3kiln
