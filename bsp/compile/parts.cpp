#include "q3kiln/bsp/compile/parts.h"

#include "q3kiln/bsp/compile/patches.h"
#include "q3kiln/core/parallel.h"
#include "q3kiln/core/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

/// The engine has 256 model handles, and keeps two for itself.
constexpr std::size_t kMostModels = 254;

bool joinsWorld(const Entity& keys) {
    return keys.is("worldspawn") || keys.is("func_group") || startsWithIgnoringCase(keys.classname(), "func_detail");
}

bool isUnsupported(const Entity& keys) {
    return keys.is("misc_model") || keys.is("_decal") || keys.is("_skybox");
}

BakeSettings withKeys(BakeSettings bake, const Entity& keys) {
    const auto positive = [&](KeyNames names) {
        const std::optional<double> value = keys.number(names);
        return value > 0.0 ? std::optional(static_cast<float>(std::min(*value, kWorldLimit))) : std::nullopt;
    };
    const auto shadowGroup = [&](KeyNames names, int otherwise) {
        return static_cast<int>(std::clamp(keys.number(names).value_or(otherwise), -1e9, 1e9));
    };
    if (const auto size = positive({"_lightmapsamplesize", "_samplesize", "_ss"}))
        bake.sampleSize = size;
    bake.sampleScale = positive({"_lightmapscale", "lightmapscale", "_ls"}).value_or(bake.sampleScale);
    bake.shadeAngle = positive({"_shadeangle", "_smoothnormals", "_sn", "_sa", "_smooth"}).value_or(bake.shadeAngle);
    bake.castShadows = shadowGroup({"_castShadows", "_cs"}, bake.castShadows);
    bake.receiveShadows = shadowGroup({"_receiveShadows", "_rs"}, bake.receiveShadows);
    if (const auto ambient = keys.number({"_ambient", "ambient"}); ambient && !keys.is("worldspawn"))
        bake.ambient = Vec3(glm::clamp(keys.vector({"_color"}).value_or(DVec3{1}) * *ambient, -1e9, 1e9));
    return bake;
}

class Gatherer {
public:
    Gatherer(const Map& map, const Assets& assets, const CompileOptions& options, Diagnostics& diagnostics)
        : map_(map), assets_(assets), options_(options), diagnostics_(diagnostics), groupSettings_(map.groups.size()) {}

    MapParts gather() {
        parts_.source = {.mapName = map_.file.substr(map_.file.find_last_of("/\\") + 1),
                         .groups = map_.groups,
                         .sampleSize = options_.sampleSize,
                         .minSampleSize = options_.minSampleSize};
        parts_.models.emplace_back();
        makeSolids();
        for (const MapEntity& entity : map_.entities)
            add(entity);
        if (parts_.models[0].solids.empty() && parts_.models[0].surfaces.empty())
            throw Error("the world is empty: no brush or patch lies outside of brush entities; move the floors and "
                        "walls into the world",
                        {.file = map_.file});
        for (ModelParts& model : parts_.models)
            groupPatches(model.surfaces);
        return std::move(parts_);
    }

private:
    const Shader* shader(const std::string& name) {
        const Shader*& known = shaders_[name];
        if (known == nullptr)
            known = &assets_.shader(name);
        return known;
    }

    void makeSolids() {
        std::vector<std::pair<const MapBrush*, std::vector<const Shader*>>> brushes;
        for (const MapEntity& entity : map_.entities) {
            for (const MapBrush& brush : entity.brushes) {
                std::vector<const Shader*>& shaders = brushes.emplace_back(&brush, std::vector<const Shader*>{}).second;
                shaders.reserve(brush.faces.size());
                for (const MapFace& face : brush.faces)
                    shaders.push_back(shader(face.shader));
            }
        }
        solids_.resize(brushes.size());
        parallelFor(brushes.size(),
                    [&](std::size_t i) { solids_[i] = makeSolid(*brushes[i].first, brushes[i].second); });
    }

    /// Layers and groups are the editor's way to tidy the world, so they take what they do not set from around them.
    BakeSettings settingsOf(const MapEntity& entity) {
        const BakeSettings defaults{.castShadows = joinsWorld(entity.keys) ? 1 : 0, .shadeAngle = options_.shadeAngle};
        const bool grouped = entity.place.group >= 0;
        if (!joinsWorld(entity.keys) || (entity.keys.is("func_group") && !grouped))
            return withKeys(defaults, entity.keys);
        int around = entity.place.group;
        while (around >= 0 && !groupSettings_[around])
            around = map_.groups[around].parent;
        const BakeSettings bake =
            withKeys(around >= 0 ? *groupSettings_[around] : withKeys(defaults, map_.entities[0].keys), entity.keys);
        // A group comes before what it holds.
        if (grouped && around != entity.place.group && entity.keys.is("func_group"))
            groupSettings_[entity.place.group] = bake;
        return bake;
    }

    /// Returns the box around the entity's origin brushes.
    DBounds addGeometry(const MapEntity& entity, ModelParts& model) {
        const BakeSettings bake = settingsOf(entity);
        const bool detail = startsWithIgnoringCase(entity.keys.classname(), "func_detail");
        DBounds origin;
        for (const MapBrush& brush : entity.brushes) {
            auto& [solid, warning] = solids_[nextSolid_++];
            if (!warning.empty())
                diagnostics_.warn(warning, map_.locate(brush.place));
            if (!solid)
                continue;
            if (solid->holds(contents::kOrigin)) {
                origin.add(solid->bounds);
                continue;
            }
            solid->bake = bake;
            solid->detail = solid->detail || (detail && solid->opaque);
            model.solids.push_back(std::move(*solid));
        }
        for (const MapPatch& patch : entity.patches)
            addPatch(patch, *shader(patch.shader), bake, map_.locate(patch.place), model.surfaces);
        return origin;
    }

    void addSubmodel(const MapEntity& entity, ModelParts model, const DBounds& origin) {
        Entity keys = entity.keys;
        if (!origin.empty()) {
            model.origin = origin.centre();
            const DVec3 sum = keys.origin() + model.origin;
            keys.set("origin", fmt::format("{} {} {}", sum.x, sum.y, sum.z));
        }
        if (model.solids.empty() && model.surfaces.empty()) {
            // The game stops with an error at a door or a trigger that has no model.
            if (origin.empty())
                return diagnostics_.warn("the entity has no sound brush and is left out", map_.locate(entity.place));
        } else if (parts_.models.size() == kMostModels) {
            throw Error(fmt::format("the engine takes at most {} brush entities, and this is one more; merge some, or "
                                    "move those that never change into the world",
                                    kMostModels - 1),
                        map_.locate(entity.place));
        } else {
            keys.set("model", fmt::format("*{}", parts_.models.size()));
            parts_.models.push_back(std::move(model));
        }
        keep(std::move(keys), entity.place);
    }

    void addPointEntity(const MapEntity& entity) {
        const Entity& keys = entity.keys;
        if (keys.vector({"origin"}))
            parts_.occupants.push_back(&entity);
        if (keys.isLight()) {
            parts_.source.lights.push_back({keys, entity.place});
            if (!options_.keepLights && !map_.entities[0].keys.flag({"_keepLights"}))
                return;
        }
        if (!keys.is("group_info"))
            keep(keys, entity.place);
    }

    void add(const MapEntity& entity) {
        if (joinsWorld(entity.keys)) {
            if (!addGeometry(entity, parts_.models[0]).empty())
                diagnostics_.warn("an origin brush means nothing in the world and is left out",
                                  map_.locate(entity.place));
            if (parts_.entities.empty())
                keep(entity.keys, entity.place);
            return;
        }
        ModelParts model;
        const DBounds origin = addGeometry(entity, model);
        if (isUnsupported(entity.keys))
            diagnostics_.warn(fmt::format("{} entities are not supported and are left out", entity.keys.classname()),
                              {.file = map_.file});
        else if (entity.brushes.empty() && entity.patches.empty())
            addPointEntity(entity);
        else
            addSubmodel(entity, std::move(model), origin);
    }

    void keep(Entity keys, const MapPlace& place) {
        parts_.entities.push_back(std::move(keys));
        parts_.source.entityPlaces.push_back(place);
    }

    const Map& map_;
    const Assets& assets_;
    const CompileOptions& options_;
    Diagnostics& diagnostics_;
    std::unordered_map<std::string_view, const Shader*> shaders_;
    std::vector<SolidResult> solids_; ///< one for each brush of the map, in file order
    std::size_t nextSolid_ = 0;
    std::vector<std::optional<BakeSettings>> groupSettings_;
    MapParts parts_;
};

} // namespace

MapParts gatherParts(const Map& map, const Assets& assets, const CompileOptions& options, Diagnostics& diagnostics) {
    return Gatherer(map, assets, options, diagnostics).gather();
}

BakeSettings withShader(BakeSettings bake, const Shader& shader) {
    if (shader.light.sampleSize > 0.0F)
        bake.sampleSize = shader.light.sampleSize;
    if (shader.shadeAngle > 0.0F)
        bake.shadeAngle = *shader.shadeAngle;
    return bake;
}

DBounds boundsOf(const Surface& surface) {
    DBounds bounds;
    for (const Vertex& vertex : surface.vertices)
        bounds.add(DVec3(vertex.position));
    return bounds;
}

DBounds boundsOf(const ModelParts& model) {
    DBounds bounds;
    for (const Solid& solid : model.solids)
        bounds.add(solid.bounds);
    for (const DraftSurface& draft : model.surfaces)
        bounds.add(boundsOf(draft.surface));
    return bounds;
}

} // namespace q3kiln
