#include "bsp/compile/parts.h"

#include "bsp/assets/shader_variants.h"
#include "bsp/compile/decals.h"
#include "bsp/compile/light_switches.h"
#include "bsp/compile/models.h"
#include "bsp/compile/patches.h"
#include "bsp/compile/terrain.h"
#include "bsp/games/games.h"
#include "bsp/level/geometry_limits.h"
#include "bsp/settings/compile_settings.h"
#include "bsp/settings/dialects.h"
#include "bsp/settings/entity_keys.h"
#include "bsp/settings/solid_keys.h"
#include "core/parallel.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

namespace q3kiln {
namespace {

/// Quake's scenery that players walk through.
bool isIllusionary(const Entity& keys) {
    return keys.is("func_detail_illusionary") || keys.is("func_illusionary");
}

bool collides(const Entity& keys) {
    return !isIllusionary(keys) && !solidKey("_nonsolid").isOn(keys);
}

bool isDetail(const Entity& keys) {
    return startsWithIgnoringCase(keys.classname(), "func_detail");
}

std::string_view nameOf(const Entity& keys) {
    return keys.text({"_targetname", "targetname"});
}

bool isPointEntity(const MapEntity& entity) {
    return entity.brushes.empty() && entity.patches.empty();
}

/// Applies what its entity's class and the options say about a brush. Returns whether it stays in the level.
bool admit(Solid& solid, const Entity& keys, const CompileOptions& options) {
    const bool detail = isDetail(keys) || (solid.detail && solid.holds(contents::kDetail));
    solid.collides = collides(keys);
    if (!solid.collides || keys.is("func_detail_fence")) {
        solid.opaque = false;
        solid.detail = true;
    } else if (detail && solid.opaque) {
        solid.detail = options.detail != CompileOptions::Detail::Structural;
    }
    const auto isHint = [](const Side& side) { return side.shader->has(surface_flags::kHint); };
    return (!detail || options.detail != CompileOptions::Detail::Drop) &&
           (options.liquids || !solid.holds(contents::kLiquid)) && (options.fog || !solid.holds(contents::kFog)) &&
           (options.hints || std::ranges::none_of(solid.sides, isHint));
}

/// Applies the keys that no group hands down.
void applyOwnKeys(std::span<Solid> solids, const Entity& keys) {
    Smoothing smoothing{.group = static_cast<int>(solidKey("_smoothgroup").number(keys))};
    if (const std::optional<double> angle = solidKey("_concaveangle").given(keys))
        smoothing.concaveAngle = static_cast<float>(*angle);
    const std::optional<DVec3> minLight = solidKey("_ownminlight").givenVector(keys);
    for (Solid& solid : solids) {
        solid.smoothing = smoothing;
        if (minLight)
            solid.bake.minLight = Vec3(*minLight);
    }
    for (std::string_view names = solidKey("_nominlight").text(keys); !names.empty();) {
        const std::string name = fmt::format("textures/{}", takeWord(names));
        for (Solid& solid : solids)
            for (Side& side : solid.sides)
                side.takesMinLight &= !equalsIgnoringCase(withoutTraits(side.shader->name), name);
    }
}

BakeSettings withKeys(BakeSettings bake, const Entity& keys) {
    const auto take = [&]<class T>(const Key& key, T& value) { value = static_cast<T>(key.over(keys, value)); };
    if (const std::optional<double> size = surfaceKey("_lightmapsamplesize").given(keys))
        bake.sampleSize = static_cast<float>(*size);
    take(surfaceKey("_lightmapscale"), bake.sampleScale);
    take(surfaceKey("_shadeangle"), bake.shadeAngle);
    take(surfaceKey("_receiveShadows"), bake.receiveShadows);
    bake.charting = chartingOf(keys, bake.charting);
    // A model would otherwise borrow its own shadow.
    if (bake.charting.method == Charting::Method::Borrow)
        bake.castShadows = 0;
    take(surfaceKey("_castShadows"), bake.castShadows);
    // On worldspawn, the rest are for the whole level and are read when it is lit.
    if (keys.is("worldspawn"))
        return bake;
    if (const std::optional<double> ambient = ownLightKey("_ambient").given(keys))
        bake.ambient = Vec3(glm::clamp(ownLightKey("_color").vector(keys) * *ambient, -1e9, 1e9));
    take(ownLightKey("_diffuseboost"), bake.diffuseBoost);
    if (ownLightKey("_bounce").given(keys) == -1.0)
        bake.diffuseBoost = 0;
    take(ownLightKey("_lightboost"), bake.lightBoost);
    take(ownLightKey("_dirt"), bake.dirty);
    return bake;
}

class Gatherer {
public:
    Gatherer(const Map& map, const Assets& assets, const CompileOptions& options, Diagnostics& diagnostics)
        : map_(map), assets_(assets), options_(options), diagnostics_(diagnostics),
          placer_(map, assets, options, diagnostics), groupSettings_(map.groups.size()) {}

    MapParts gather() {
        parts_.source = {.mapName = map_.file.substr(map_.file.find_last_of("/\\") + 1),
                         .groups = map_.groups,
                         .sampleSize = options_.sampleSize,
                         .minSampleSize = options_.minSampleSize};
        parts_.models.emplace_back();
        makeSolids();
        attachModels();
        for (const MapEntity& entity : map_.entities)
            add(entity);
        linkClones();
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

    /// Editor layers and groups only tidy the world, so they take what they do not set from around them.
    BakeSettings settingsOf(const MapEntity& entity) {
        const BakeSettings defaults{.castShadows =
                                        joinsWorld(entity.keys) && !entity.keys.is("func_illusionary") ? 1 : 0,
                                    .shadeAngle = options_.shadeAngle};
        const bool grouped = entity.place.group >= 0;
        if (!joinsWorld(entity.keys) || entity.keys.is("func_illusionary") ||
            (entity.keys.is("func_group") && !grouped))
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
        const std::size_t firstSolid = model.solids.size();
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
            if (admit(*solid, entity.keys, options_))
                model.solids.push_back(std::move(*solid));
        }
        applyOwnKeys(std::span(model.solids).subspan(firstSolid), entity.keys);
        Terrain* terrain = layTerrain(entity, std::span(model.solids).subspan(firstSolid));
        if (options_.patches)
            addPatches(entity, bake, terrain, model);
        return origin;
    }

    /// Null if the entity is no terrain.
    Terrain* layTerrain(const MapEntity& entity, std::span<Solid> solids) {
        DBounds bounds;
        for (const Solid& solid : solids)
            bounds.add(solid.bounds);
        for (const MapPatch& patch : entity.patches)
            for (const PatchControl& point : patch.points)
                bounds.add(point.position);
        const auto terrain = Terrain::of(entity.keys, bounds, map_.locate(entity.place), assets_, diagnostics_);
        if (!terrain)
            return nullptr;
        for (Solid& solid : solids)
            terrain->cover(solid, assets_);
        return parts_.terrains.emplace_back(terrain).get();
    }

    /// The step at which the entity's patches become triangles, if they do.
    std::optional<float> patchStepOf(const Entity& own) const {
        const Entity& around = joinsWorld(own) ? map_.entities[0].keys : own;
        const auto over = [&](const Key& key, double value) {
            return key.over(key.written(own) ? own : around, value);
        };
        if (over(patchKey("_patchMeta"), options_.patchesAsTriangles ? 1 : 0) == 0 || own.is("advertisement"))
            return std::nullopt;
        const double step = over(patchKey("_patchSubdivide"), options_.patchStep / over(patchKey("_patchQuality"), 1));
        return static_cast<float>(std::clamp(step, 0.01, kWorldLimit));
    }

    void addPatches(const MapEntity& entity, const BakeSettings& bake, Terrain* terrain, ModelParts& model) {
        std::vector<DraftSurface> patches;
        for (const MapPatch& patch : entity.patches) {
            const Shader& written = *shader(patch.shader);
            if (terrain != nullptr && written.geometry.indexed)
                addTerrainPatch(patch, written, *terrain, assets_, bake, map_.locate(patch.place), patches);
            else
                addPatch(patch, written, bake, map_.locate(patch.place), patches);
        }
        const std::optional<float> step = patchStepOf(entity.keys);
        for (const DraftSurface& patch : patches)
            patchVertices_ += step ? patchVertexCount(patch.surface, patchError(*step)) : 0;
        checkPatchVertices(patchVertices_, map_.locate(entity.place));
        for (DraftSurface& patch : patches) {
            patch.collides = collides(entity.keys);
            if (step && patch.shader->isDrawn()) {
                model.surfaces.push_back(asTriangles(patch, *step));
                patch.drawn = false;
            }
            if (patch.drawn || (patch.collides && (patch.shader->contents & kBlocking) != 0))
                model.surfaces.push_back(std::move(patch));
        }
    }

    void attachModels() {
        std::unordered_map<std::string_view, std::size_t> owners;
        for (const MapEntity& entity : map_.entities) {
            if (!isPointEntity(entity) && !joinsWorld(entity.keys) && !nameOf(entity.keys).empty()) {
                attached_.try_emplace(nameOf(entity.keys));
                ++owners[nameOf(entity.keys)];
            } else if (const std::string_view prop = solidKey("_prop").text(entity.keys); !prop.empty()) {
                attached_.try_emplace(prop);
                ++owners[prop];
            }
        }
        for (const MapEntity& entity : map_.entities) {
            if (!entity.keys.is("misc_model"))
                continue;
            const std::string_view target = modelKey("target").text(entity.keys);
            placer_.count(entity, std::max<std::size_t>(owners[target], 1));
            if (const auto owner = attached_.find(target); owner != attached_.end())
                owner->second.push_back(&entity);
        }
    }

    /// A model casts and takes shadows as its owner does, unless it says otherwise.
    void placeModel(const MapEntity& entity, const MapEntity& owner, ModelParts& model) {
        const BakeSettings around = settingsOf(owner);
        const BakeSettings defaults{.castShadows = around.castShadows,
                                    .receiveShadows = around.receiveShadows,
                                    .shadeAngle = options_.shadeAngle,
                                    .charting = around.charting};
        // The game moves a brush entity by its origin key, and the model must end up where the editor shows it.
        placer_.add(entity, withKeys(defaults, entity.keys), joinsWorld(owner.keys) ? DVec3{0} : -owner.keys.origin(),
                    model);
    }

    void addModel(const MapEntity& entity) {
        const std::string_view target = modelKey("target").text(entity.keys);
        if (!attached_.contains(target)) {
            if (!target.empty())
                diagnostics_.warn(fmt::format("no brush entity is named {}, so the model joins the world", target),
                                  map_.locate(entity.place));
            placeModel(entity, map_.entities[0], parts_.models[0]);
        }
        if (options_.keepModels)
            keep(entity.keys, entity.place);
    }

    /// An entity with _clone shows the model of the one with that _clonename.
    void linkClones() {
        for (std::size_t i = 0; i < parts_.entities.size(); ++i) {
            const std::string name(cloneKey("_clone").text(parts_.entities[i]));
            if (name.empty())
                continue;
            const auto original = std::ranges::find_if(parts_.entities, [&](const Entity& other) {
                return cloneKey("_clonename").text(other) == name && other.text({"model"}).starts_with('*');
            });
            if (original != parts_.entities.end())
                parts_.entities[i].set("model", std::string(original->text({"model"})));
            else
                diagnostics_.warn(fmt::format("no brush entity has the _clonename {}", name),
                                  map_.locate(parts_.source.entityPlaces[i]));
        }
    }

    void warnOfModelShadow(const MapEntity& entity) {
        const Entity& keys = entity.keys;
        const std::string_view model = keys.text({"model2", "model"});
        if (surfaceKey("_castShadows").number(keys) != 0 && !model.empty() && !model.starts_with('*') &&
            !keys.is("misc_model") && dialectOf(map_.entities[0].keys) == Dialect::Quake3 &&
            !std::exchange(warnedOfShadow_, true))
            diagnostics_.warn(
                "a shadow from the game's own model or model2 is not supported and has no effect, here or on "
                "any other entity",
                map_.locate(entity.place));
    }

    void addSubmodel(const MapEntity& entity, ModelParts model, const DBounds& origin) {
        Entity keys = entity.keys;
        if (!origin.empty()) {
            model.origin = origin.centre();
            const DVec3 sum = keys.origin() + model.origin;
            keys.set("origin", fmt::format("{} {} {}", sum.x, sum.y, sum.z));
        }
        if (const auto models = attached_.find(nameOf(keys)); models != attached_.end())
            for (const MapEntity* attached : models->second)
                placeModel(*attached, entity, model);
        if (model.empty()) {
            // The game stops with an error at a door or a trigger that has no model.
            if (origin.empty())
                return diagnostics_.warn("the entity has no brush that can be used, and is left out",
                                         map_.locate(entity.place));
        } else {
            keys.set("model", fmt::format("*{}", parts_.models.size()));
            parts_.models.push_back(std::move(model));
        }
        keep(std::move(keys), entity.place);
    }

    void addPointEntity(const MapEntity& entity) {
        Entity keys = entity.keys;
        if (keys.is("_skybox") && std::ranges::any_of(parts_.entities, [](const Entity& e) { return e.is("_skybox"); }))
            return diagnostics_.warn("a map has one _skybox, so this one is left out", map_.locate(entity.place));
        if (keys.vector({"origin"}))
            parts_.occupants.push_back(&entity);
        if (keys.isLight()) {
            const bool switched =
                gameOf(assets_.options()).engine.switchesLights && switches_.connect(keys, map_.locate(entity.place));
            parts_.source.lights.push_back({keys, entity.place});
            if (!options_.keepLights && !switched)
                return;
        }
        if (!keys.is("group_info"))
            keep(withProp(keys), entity.place);
    }

    /// Makes a model of the misc_models that target a point entity's _prop.
    Entity withProp(Entity keys) {
        const auto attached = attached_.find(solidKey("_prop").text(keys));
        if (attached == attached_.end())
            return keys;
        keys.erase(solidKey("_prop").name());
        ModelParts model{.origin = keys.origin()};
        for (const MapEntity* prop : attached->second)
            placeModel(*prop, map_.entities[0], model);
        if (model.empty())
            return keys;
        if (const std::string own(keys.text({"model"})); !own.empty())
            keys.set("model2", own);
        keys.set("model", fmt::format("*{}", parts_.models.size()));
        parts_.models.push_back(std::move(model));
        return keys;
    }

    void addImportance(const MapEntity& entity) {
        const std::size_t before = parts_.source.importance.size();
        for (const MapBrush& brush : entity.brushes) {
            const auto& [solid, warning] = solids_[nextSolid_++];
            if (!warning.empty())
                diagnostics_.warn(warning, map_.locate(brush.place));
            if (!solid)
                continue;
            std::vector<Plane>& planes = parts_.source.importance.emplace_back();
            for (const Side& side : solid->sides)
                planes.push_back({side.plane.normal, static_cast<float>(side.plane.dist)});
        }
        if (parts_.source.importance.size() == before)
            diagnostics_.warn("a func_importance needs a brush, so this one is left out", map_.locate(entity.place));
    }

    void add(const MapEntity& entity) {
        warnOfModelShadow(entity);
        if (entity.keys.is("func_importance"))
            return addImportance(entity);
        checkChartingKeys(entity, map_, diagnostics_);
        if (entity.keys.is("_decal")) {
            nextSolid_ += entity.brushes.size();
            return addDecals(entity, map_, assets_, options_, diagnostics_, parts_.decals);
        }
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
        if (entity.keys.is("misc_model"))
            addModel(entity);
        else if (isPointEntity(entity))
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
    ModelPlacer placer_;
    /// For the name of each brush entity, the misc_models that target it.
    std::unordered_map<std::string_view, std::vector<const MapEntity*>> attached_;
    std::unordered_map<std::string_view, const Shader*> shaders_;
    std::vector<SolidResult> solids_; ///< one for each brush of the map, in file order
    std::size_t nextSolid_ = 0;
    std::size_t patchVertices_ = 0; ///< of the patches that become triangles
    std::vector<std::optional<BakeSettings>> groupSettings_;
    bool warnedOfShadow_ = false;
    LightSwitches switches_;
    MapParts parts_;
};

} // namespace

MapParts gatherParts(const Map& map, const Assets& assets, const CompileOptions& options, Diagnostics& diagnostics) {
    return Gatherer(map, assets, withWorldKeys(options, map.entities[0].keys), diagnostics).gather();
}

/// A func_illusionary with a name stays an entity, for the game to switch.
bool joinsWorld(const Entity& keys) {
    return keys.is("worldspawn") || keys.is("func_group") || isDetail(keys) ||
           (isIllusionary(keys) && nameOf(keys).empty());
}

BakeSettings withShader(BakeSettings bake, const Shader& shader) {
    if (shader.light.sampleSize > 0.0F)
        bake.sampleSize = shader.light.sampleSize;
    if (shader.shadeAngle > 0.0F)
        bake.shadeAngle = *shader.shadeAngle;
    return bake;
}

const MapEntity* targetOf(const Entity& keys, const Map& map) {
    const std::string_view name = keys.text({"target"});
    const auto found = std::ranges::find_if(
        map.entities, [&](const MapEntity& other) { return other.keys.text({"targetname"}) == name; });
    return name.empty() || found == map.entities.end() ? nullptr : &*found;
}

Winding triangleOf(const std::vector<Vertex>& vertices, const std::vector<int>& indices, std::size_t first) {
    return {vertices[indices[first]].position, vertices[indices[first + 1]].position,
            vertices[indices[first + 2]].position};
}

DBounds boundsOf(const Surface& surface) {
    DBounds bounds;
    if (surface.type == SurfaceType::Flare)
        bounds.add(DVec3(surface.flareOrigin));
    for (const Vertex& vertex : surface.vertices)
        bounds.add(DVec3(vertex.position));
    return bounds;
}

DBounds extentOf(const MapParts& parts) {
    DBounds bounds = boundsOf(parts.models[0]);
    if (bounds.empty() || factsOf(dialectOf(parts.entities[0])).isEngine)
        for (const ModelParts& model : parts.models)
            bounds.add(boundsOf(model));
    return bounds;
}

DBounds boundsOf(const ModelParts& model) {
    DBounds bounds = model.clipBounds;
    for (const Solid& solid : model.solids)
        bounds.add(solid.bounds);
    for (const DraftSurface& draft : model.surfaces)
        bounds.add(boundsOf(draft.surface));
    return bounds;
}

} // namespace q3kiln
