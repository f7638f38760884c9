#include "bsp/compile/surroundings.h"

#include "bsp/compile/leaf_lists.h"
#include "bsp/games/games.h"
#include "bsp/level/placement.h"
#include "bsp/settings/entity_keys.h"
#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

constexpr double kFogHullMargin = 128;
constexpr double kFarthestScenery = 1e8;

std::optional<Solid> boxSolid(const DBounds& box, const Shader& shader, const MapPlace& place) {
    std::vector<DPlane> planes;
    for (int axis = 0; axis < 3; ++axis) {
        DVec3 normal{0};
        normal[axis] = 1;
        planes.insert(planes.end(), {{0.0 - normal, -box.min[axis]}, {normal, box.max[axis]}});
    }
    return hiddenSolid(planes, shader, place);
}

DBounds insideWorld(const DBounds& box) {
    return {glm::max(box.min, -kWorldLimit), glm::min(box.max, kWorldLimit)};
}

/// Mappers write these names with "textures/" and without.
const Shader& shaderNamed(std::string_view name, const Assets& assets) {
    const bool whole = startsWithIgnoringCase(name, "textures/") || assets.shader(name).scripted;
    return assets.shader(whole ? std::string(name) : "textures/" + std::string(name));
}

int areaAround(const Entity& entity, const Space& space) {
    return space.areas[space.cells.tree.leafAt(entity.origin() + DVec3(0, 0, 1))];
}

} // namespace

const Shader* addGlobalFog(ModelParts& world, const Map& map, const Assets& assets, Diagnostics& diagnostics) {
    const MapEntity& worldspawn = map.entities[0];
    const std::string_view name = worldKey("_fog").text(worldspawn.keys);
    // In Quake maps, the key holds a density and a colour for the engine.
    if (name.empty() || !leadingNumbers(name).empty())
        return nullptr;
    const Shader& shader = shaderNamed(name, assets);
    if (!shader.hasFogParms) {
        diagnostics.warn(fmt::format("there is no global fog, since {} is not a shader with fogparms", shader.name),
                         map.locate(worldspawn.place));
    } else if (gameOf(assets.options()).engine.hasGlobalFog) {
        return &shader;
    } else if (std::optional<Solid> solid = boxSolid(boundsOf(world), shader, worldspawn.place)) {
        // The shader need not have surfaceparm fog.
        solid->allContents |= contents::kFog;
        solid->opaque = solid->collides = false;
        world.solids.push_back(std::move(*solid));
    }
    return nullptr;
}

void addFogHull(const DBounds& world, const Map& map, const Assets& assets, std::vector<DraftSurface>& surfaces) {
    const MapEntity& worldspawn = map.entities[0];
    const std::string_view name = worldKey("_foghull").text(worldspawn.keys);
    if (name.empty())
        return;
    const Shader& shader = shaderNamed(name, assets);
    const std::optional<Solid> box = boxSolid(insideWorld(world.grown(kFogHullMargin)), shader, worldspawn.place);
    if (!box)
        return;
    assets.textureSize(shader); // for its warning of a missing texture
    Surface hull{.type = SurfaceType::Soup, .bake = {.castShadows = 0}, .place = worldspawn.place};
    for (const Side& side : box->sides) {
        const auto first = static_cast<int>(hull.vertices.size());
        for (const DVec3& corner : side.winding)
            hull.vertices.push_back({.position = corner, .normal = 0.0 - side.plane.normal});
        hull.indices.insert(hull.indices.end(), {first, first + 2, first + 1, first, first + 3, first + 2});
    }
    surfaces.push_back({.surface = std::move(hull), .shader = &shader, .seenFrom = SeenFrom::Everywhere});
}

void addSkyImages(const Assets& assets, std::vector<DraftSurface>& surfaces) {
    std::set<std::string> boxes;
    for (const DraftSurface& draft : surfaces)
        if (!draft.shader->skyBox.empty())
            boxes.insert(draft.shader->skyBox);
    for (const std::string& box : boxes)
        for (const char* side : {"_lf", "_rt", "_ft", "_bk", "_up", "_dn"})
            surfaces.insert(surfaces.begin(), {.shader = &assets.shader(box + side), .seenFrom = SeenFrom::Nowhere});
}

void raiseScenery(MapParts& parts, const Space& space, const Map& map, Diagnostics& diagnostics,
                  std::vector<DraftSurface>& surfaces) {
    const auto sky = std::ranges::find_if(parts.entities, [](const Entity& entity) { return entity.is("_skybox"); });
    if (sky == parts.entities.end())
        return;
    const auto place = parts.source.entityPlaces.begin() + (sky - parts.entities.begin());
    const int room = areaAround(*sky, space);
    const auto playsInRoom = [&](const Entity& entity) {
        return startsWithIgnoringCase(entity.classname(), "info_player") && areaAround(entity, space) == room;
    };
    if (room < 0 || !space.sealed || std::ranges::any_of(parts.entities, playsInRoom)) {
        diagnostics.warn("the _skybox is left out; it needs a sealed map, and a room of its own with no player start",
                         map.locate(*place));
        parts.source.entityPlaces.erase(place);
        parts.entities.erase(sky);
        return;
    }
    const Pose pose = sceneryPose(*sky);
    for (DraftSurface& draft : surfaces) {
        // The room's own sky stays, to light it.
        if (draft.shader->isSky() || draft.seenFrom != SeenFrom::Nearby)
            continue;
        const std::vector<int> leaves = leavesOf(draft, space);
        if (leaves.empty() || std::ranges::any_of(leaves, [&](int leaf) { return space.areas[leaf] != room; }))
            continue;
        pose.apply(draft.surface);
        if (const DBounds box = boundsOf(draft.surface); largest(glm::max(-box.min, box.max)) > kFarthestScenery)
            throw Error("the _skybox makes its room too large to store; lower its _scale", map.locate(*place));
        draft.surface.fog = -1;
        draft.surface.place = *place;
        draft.seenFrom = SeenFrom::Sky;
        draft.collides = false;
    }
}

} // namespace q3kiln
