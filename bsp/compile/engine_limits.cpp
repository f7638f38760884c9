#include "bsp/compile/engine_limits.h"

#include "bsp/file/entity_lump.h"
#include "bsp/level/mesh.h"
#include "bsp/settings/dialects.h"

#include <fmt/core.h>

namespace q3kiln {
namespace {

constexpr std::size_t kLongestPath = 63;
constexpr float kCollisionError = 16;
constexpr std::size_t kMostCollisionSide = 129;
constexpr std::size_t kMostCollisionFacets = 1024;

void checkKeys(const Entity& entity, const Location& where, Diagnostics& diagnostics) {
    for (const auto& [key, value] : entity.pairs)
        if (key.size() > kEngineTokenBytes || value.size() > kEngineTokenBytes)
            diagnostics.warn(
                fmt::format("the key {:.64} is cut to the engine's {} characters; shorten it", key, kEngineTokenBytes),
                where);
    if (const std::size_t lost = entity.pairs.size() - engineSafe(entity).pairs.size(); lost > 0)
        diagnostics.warn(
            fmt::format("the engine takes {} keys and {} characters for an entity, so the game does not get "
                        "{} of this one's keys; remove some",
                        kEngineEntityKeys, kEngineEntityBytes, lost),
            where);
}

void checkPaths(const Entity& entity, const Location& where, Diagnostics& diagnostics) {
    for (const char* key : {"model", "model2", "noise"})
        if (entity.text({key}).size() > kLongestPath && !entity.is("misc_model"))
            diagnostics.warn(
                fmt::format("the path in {} is longer than the engine's {} characters; shorten it", key, kLongestPath),
                where);
}

bool staysInGame(const Entity& entity) {
    return !entity.isLight() && !entity.is("worldspawn") && !entity.is("info_null") && !entity.is("misc_model");
}

bool isTooFineToCollide(const Surface& patch) {
    const PatchCuts cuts = patchCuts(patch, kCollisionError);
    return std::max(cuts.x.size(), cuts.y.size()) > kMostCollisionSide ||
           (cuts.x.size() - 1) * (cuts.y.size() - 1) > kMostCollisionFacets;
}

} // namespace

void checkEntityLimits(const std::vector<Entity>& entities, const std::vector<MapPlace>& places,
                       const GameEngine& engine, const Map& map, Diagnostics& diagnostics) {
    constexpr std::string_view kOutcome = "The BSP is written and can be exported, but the game may not load it";
    const std::string firstModelTooMany = fmt::format("*{}", engine.mostBrushEntities + 1);
    const bool forQuake3 = dialectOf(entities[0]) == Dialect::Quake3;
    int live = 0;
    for (std::size_t i = 0; i < entities.size(); ++i) {
        const Location where = map.locate(places[i]);
        checkKeys(entities[i], where, diagnostics);
        if (!forQuake3)
            continue;
        checkPaths(entities[i], where, diagnostics);
        if (entities[i].text({"model"}) == firstModelTooMany)
            diagnostics.warn(
                fmt::format("the engine takes at most {} brush entities, and this is one more; merge some, "
                            "or move those that never change into the world. {}",
                            engine.mostBrushEntities, kOutcome),
                where);
        if (staysInGame(entities[i]) && ++live == engine.mostEntities + 1)
            diagnostics.warn(fmt::format("the game has room for {} entities, and this is one more; remove some. {}",
                                         engine.mostEntities, kOutcome),
                             where);
    }
}

void checkSurfaceLimits(const Level& level, const GameEngine& engine, const Map& map, Diagnostics& diagnostics) {
    if (dialectOf(level.entities[0]) != Dialect::Quake3)
        return;
    std::set<std::string_view> longNames;
    bool largeFaces = false;
    for (const Surface& surface : level.surfaces) {
        const LevelShader& shader = level.shaders[surface.shader];
        if (shader.name.size() > kLongestPath && longNames.insert(shader.name).second)
            diagnostics.warn(
                fmt::format("the name {} is longer than the engine's {} characters, so the engine will not "
                            "find it; shorten it",
                            shader.name, kLongestPath),
                map.locate(surface.place));
        if (surface.type == SurfaceType::Planar && std::ssize(surface.vertices) > engine.mostVertices &&
            !std::exchange(largeFaces, true))
            diagnostics.warn(
                fmt::format("this surface, and perhaps others, has more than the {} vertices that the engine "
                            "draws; lower the most vertices unless your engine takes more",
                            engine.mostVertices),
                map.locate(surface.place));
        if (surface.type == SurfaceType::Patch && (shader.contents & (contents::kSolid | contents::kPlayerClip)) != 0 &&
            isTooFineToCollide(surface))
            diagnostics.warn(
                fmt::format("the engine collides with at most {} facets of a patch, {} a side, and this one "
                            "needs more; split it, or make it nonsolid",
                            kMostCollisionFacets, kMostCollisionSide - 1),
                map.locate(surface.place));
    }
}

} // namespace q3kiln
