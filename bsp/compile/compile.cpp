#include "q3kiln/bsp/compile/compile.h"

#include "bsp/compile/advertisements.h"
#include "bsp/compile/bevels.h"
#include "bsp/compile/charting.h"
#include "bsp/compile/decals.h"
#include "bsp/compile/directives.h"
#include "bsp/compile/engine_limits.h"
#include "bsp/compile/facets.h"
#include "bsp/compile/flares.h"
#include "bsp/compile/leaf_lists.h"
#include "bsp/compile/meshes.h"
#include "bsp/compile/scatter.h"
#include "bsp/compile/surroundings.h"
#include "bsp/compile/visible_faces.h"
#include "bsp/games/games.h"
#include "bsp/level/geometry_limits.h"
#include "core/parallel.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// Everything that a model draws. Takes the model's own surfaces. `flares` are those that are not of its shaders.
std::vector<DraftSurface> surfacesOf(ModelParts& model, bool isWorld, std::vector<DraftSurface> flares,
                                     const FogVolumes& fogs, const std::vector<Decal>& decals, const Map& map,
                                     const Assets& assets, const CompileOptions& options, Diagnostics& diagnostics) {
    Facets facets = makeFacets(model.solids, isWorld ? &fogs : nullptr, assets, options);
    smoothNormals(facets);
    triangulate(facets, options.repairTJunctions);
    unwrapFacets(facets, {options.unwrapMemory.get(), &diagnostics});
    std::vector<DraftSurface> surfaces = makeSurfaces(facets, options);
    const std::size_t alreadyFogged = isWorld ? surfaces.size() : 0;
    if (options.flares)
        std::ranges::move(surfaceFlares(model, assets), std::back_inserter(flares));
    for (DraftSurface& draft : std::exchange(model.surfaces, {})) {
        if (draft.shader->isDrawn())
            assets.textureSize(*draft.shader); // for its warning of a missing texture
        addWithinLimits(std::move(draft), options, surfaces);
    }
    std::ranges::move(flares, std::back_inserter(surfaces));
    for (DraftSurface& draft : std::span(surfaces).subspan(alreadyFogged))
        draft.surface.fog = draft.shader->geometry.noFog ? -1 : fogs.around(boundsOf(draft.surface));
    addCelOutlines(surfaces, map, assets, options);
    projectDecals(decals, options, surfaces);
    addCopies(surfaces, assets);
    applyColourMods(surfaces, model.solids);
    return surfaces;
}

/// Adds what the shaders of `surfaces` make grow on them.
void addGrowth(std::vector<DraftSurface>& surfaces, Scatterer& scatterer, const Assets& assets,
               const CompileOptions& options) {
    for (std::size_t i = 0, count = surfaces.size(); i < count; ++i) {
        if (!surfaces[i].drawn)
            continue;
        for (DraftSurface& plant : scatterer.growthOn(surfaces[i])) {
            assets.textureSize(*plant.shader); // for its warning of a missing texture
            addWithinLimits(std::move(plant), options, surfaces);
        }
    }
    addFur(surfaces);
}

/// The engine lays the lightgrid over the world's bounds, which lightgrid brushes therefore replace.
DBounds worldBounds(const MapParts& parts) {
    DBounds grid;
    for (const Solid& solid : parts.models[0].solids)
        if (std::any_of(solid.sides.begin(), solid.sides.end(),
                        [](const Side& side) { return side.shader->lightGrid; }))
            grid.add(solid.bounds);
    return grid.empty() ? extentOf(parts) : grid;
}

/// Puts a level together, one model after another.
class Assembly {
public:
    Assembly(const Space& space, const GameProfile& game)
        : space_(space), game_(game), touchesSky_(space.clusters.size()) {}

    /// The world must come first.
    void addModel(const ModelParts& parts, const DBounds& bounds, std::vector<DraftSurface> surfaces) {
        Model model{.bounds = {bounds.min - parts.origin, bounds.max - parts.origin},
                    .firstSurface = static_cast<int>(level_.surfaces.size()),
                    .firstBrush = static_cast<int>(level_.brushes.size())};
        if (level_.models.empty()) {
            storeTree(space_, planes_, level_);
            addWorldSurfaces(std::move(surfaces));
        } else {
            for (DraftSurface& draft : surfaces)
                addSurface(std::move(draft), parts.origin);
        }
        addBrushes(parts);
        model.brushCount = static_cast<int>(level_.brushes.size()) - model.firstBrush;
        model.surfaceCount = static_cast<int>(level_.surfaces.size()) - model.firstSurface;
        level_.models.push_back(model);
    }

    Compiled finish() {
        level_.planes = std::move(planes_).planes();
        level_.shaders = shaders_.shaders();
        return {std::move(level_), space_.leakPath, portalGraph(space_, touchesSky_)};
    }

private:
    /// The solids and then the clips, a few thousand at a time.
    void addBrushes(const ModelParts& parts) {
        const std::size_t solids = parts.solids.size();
        const std::size_t count = solids + parts.clips.size();
        for (std::size_t first = 0; first < count; first += kItemsInRange) {
            std::vector<std::pair<DraftBrush, std::vector<int>>> drafts(std::min(kItemsInRange, count - first));
            parallelFor(drafts.size(), [&](std::size_t offset) {
                const auto draft = [&](const Solid& solid) {
                    drafts[offset] = {collisionBrush(solid, game_.flags->bevelFlags),
                                      level_.models.empty() ? leavesOf(solid, space_) : std::vector<int>{}};
                };
                if (first + offset < solids)
                    return draft(parts.solids[first + offset]);
                const auto& [planes, shader] = parts.clips[first + offset - solids];
                if (const std::optional<Solid> clip = hiddenSolid({planes.begin(), planes.end()}, *shader, {}))
                    draft(*clip);
            });
            for (const auto& [brush, leaves] : drafts) {
                for (const int leaf : leaves)
                    level_.leaves[leaf + 1].brushes.push_back(static_cast<int>(level_.brushes.size()));
                if (!brush.sides.empty())
                    level_.brushes.push_back(numberedBrush(brush, parts.origin, planes_, shaders_));
            }
        }
    }

    void addWorldSurfaces(std::vector<DraftSurface> surfaces) {
        std::vector<std::vector<int>> leaves(surfaces.size());
        parallelFor(surfaces.size(), [&](std::size_t i) {
            if (surfaces[i].seenFrom == SeenFrom::Nearby)
                leaves[i] = leavesOf(surfaces[i], space_);
        });
        for (std::size_t i = 0; i < surfaces.size(); ++i)
            for (const int leaf : leaves[i])
                touchesSky_[leaf] = touchesSky_[leaf] || surfaces[i].shader->isSky();
        listDistantSurfaces(surfaces, SeenFrom::Sky, leaves);
        listDistantSurfaces(surfaces, SeenFrom::Everywhere, leaves);
        level_.surfaces.reserve(surfaces.size());
        for (std::size_t i = 0; i < surfaces.size(); ++i) {
            for (const int leaf : leaves[i])
                level_.leaves[leaf + 1].surfaces.push_back(static_cast<int>(level_.surfaces.size()));
            if (!leaves[i].empty() || surfaces[i].seenFrom == SeenFrom::Nowhere)
                addSurface(std::move(surfaces[i]), Vec3{0});
        }
    }

    void listDistantSurfaces(const std::vector<DraftSurface>& surfaces, SeenFrom seenFrom,
                             std::vector<std::vector<int>>& leaves) {
        std::vector<int> viewpoints;
        for (int leaf = 0; leaf < std::ssize(touchesSky_); ++leaf)
            if (seenFrom == SeenFrom::Sky ? touchesSky_[leaf] : space_.clusters[leaf] >= 0)
                viewpoints.push_back(leaf);
        DBounds bounds;
        for (std::size_t i = 0; i < surfaces.size(); ++i) {
            if (surfaces[i].seenFrom == seenFrom) {
                leaves[i] = viewpoints;
                bounds.add(boundsOf(surfaces[i].surface));
            }
        }
        if (seenFrom == SeenFrom::Sky && !bounds.empty())
            growLeaves(touchesSky_, bounds, level_);
    }

    void addSurface(DraftSurface draft, const Vec3& origin) {
        Surface& surface = level_.surfaces.emplace_back(std::move(draft.surface));
        const Shader& shader = *draft.shader;
        surface.shader = shaders_.indexOf(shader, shader.surfaceFlags | (draft.drawn ? 0 : surface_flags::kNoDraw),
                                          shader.contents & (draft.collides ? ~0U : ~kBlocking));
        if (surface.type == SurfaceType::Flare)
            surface.flareOrigin -= origin;
        for (Vertex& vertex : surface.vertices)
            vertex.position -= origin;
        for (Vec3& plant : surface.foliageOrigins)
            plant -= origin;
        if (surface.type == SurfaceType::Patch)
            surface.patchGroupBounds = {surface.patchGroupBounds.min - origin, surface.patchGroupBounds.max - origin};
    }

    const Space& space_;
    const GameProfile& game_;
    std::vector<bool> touchesSky_;
    PlaneTable planes_;
    ShaderTable shaders_;
    Level level_;
};

} // namespace

Compiled compileMap(const Map& map, const Assets& assets, const CompileOptions& options, Diagnostics& diagnostics) {
    Progress progress(diagnostics, "Compiling", 3);
    MapParts parts = gatherParts(map, assets, options, diagnostics);
    if (parts.models.size() == 1 && parts.models[0].empty())
        throw Error("the world is empty: the map has no brush, patch or model that can be used", {.file = map.file});
    progress.advance();
    const Space space = divideSpace(parts, map, diagnostics);
    if (options.subdivide)
        checkTessPieces(parts.models, map);
    progress.advance();

    const GameProfile& game = gameOf(assets.options());
    const Shader* globalFog = options.fog ? addGlobalFog(parts.models[0], map, assets, diagnostics) : nullptr;
    const FogVolumes fogs(parts.models[0].solids, globalFog, map, diagnostics);
    Scatterer scatterer(map, assets, diagnostics);
    Assembly assembly(space, game);
    for (ModelParts& model : parts.models) {
        const bool isWorld = &model == parts.models.data();
        const DBounds bounds = isWorld ? worldBounds(parts) : boundsOf(model);
        dropCoveredFaces(model.solids);
        const DBounds whole = model.empty() ? bounds : boundsOf(model);
        std::vector<DraftSurface> surfaces = surfacesOf(
            model, isWorld, isWorld && options.flares ? lightFlares(map, assets) : std::vector<DraftSurface>{}, fogs,
            parts.decals, map, assets, options, diagnostics);
        addGrowth(surfaces, scatterer, assets, options);
        if (isWorld) {
            raiseScenery(parts, space, map, diagnostics, surfaces);
            addFogHull(whole, map, assets, surfaces);
            if (options.skyImageSurfaces)
                addSkyImages(assets, surfaces);
        }
        assembly.addModel(model, bounds, std::move(surfaces));
    }
    Compiled compiled = assembly.finish();
    Level& level = compiled.level;
    level.fogs = fogs.records(level);
    level.entities = std::move(parts.entities);
    level.source = std::move(parts.source);
    level.source->sealed = space.sealed;
    if (game.engine.hasAdvertisements)
        addAdvertisements(level, map);
    checkPatchVertices(level, {map.file});
    checkEntityLimits(level.entities, level.source->entityPlaces, game.engine, map, diagnostics);
    checkSurfaceLimits(level, game.engine, map, diagnostics);
    progress.advance();
    return compiled;
}

} // namespace q3kiln
