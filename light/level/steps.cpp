#include "light/level/steps.h"

#include "bsp/file/layers_lump.h"
#include "bsp/level/placement.h"
#include "core/platform/process.h"
#include "light/level/memory_check.h"
#include "light/level/places/grid_places.h"
#include "light/level/store/surface_times.h"
#include "light/survey/false_colour.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

/// A shader with q3map_remapShader lights the level as itself, and is then drawn as the other.
void remapShaders(Level& level, const Assets& assets) {
    for (LevelShader& shader : level.shaders)
        if (const std::string& other = assets.shader(shader.name).geometry.remapShader; !other.empty())
            shader.name = assets.shader(other).name;
}

} // namespace

void poseForLighting(Level& level, const LightOptions& options, Diagnostics& diagnostics) {
    shrinkScenery(level);
    if (options.grid.enabled || options.layers.probes)
        settleGridSize(level, diagnostics);
}

Layout layOutLevel(const LevelScene& described, const LightOptions& options, Diagnostics& diagnostics) {
    checkMemory(described.scene, options, memoryLimit(), diagnostics);
    const PageFormat format{options.pageSize, options.chartPadding};
    Layout layout = layOut(described.scene, format, diagnostics);
    const auto fillsPage = [&](const Sheet& sheet) {
        const IVec2 size = sheet.fixed ? latticeAround(sheet.triangles).size : IVec2{0};
        return std::max(size.x, size.y) >= format.maxChartSide() - 2;
    };
    if (const auto first = std::ranges::find_if(layout.sheets, fillsPage); first != layout.sheets.end())
        diagnostics.note(fmt::format("patches too large for a lightmap page, this the first of {}, get coarser luxels; "
                                     "split them, or use larger pages",
                                     std::ranges::count_if(layout.sheets, fillsPage)),
                         described.scene.meshes()[first->triangles[0].mesh].where);
    return layout;
}

void warnOfEmptyBake(const Sources& sources, const LightLimits& limits, const Layout& layout, bool wantsShadowMaps,
                     const LightOptions& options, Diagnostics& diagnostics) {
    if (sources.lamps.empty() && sources.suns.empty() && sources.domes.empty() && !sources.floodLight &&
        largest(sources.ambient + sources.floor + limits.minLight) <= 0 && !options.replacesLight())
        diagnostics.warn("nothing gives light, so the level will be black; add a light entity, a sky with a sun, or "
                         "_ambient on worldspawn");
    const LayerOptions& layers = options.layers;
    if (layout.charts.empty() &&
        (layers.direct || layers.indirect || layers.occlusion || layers.direction || wantsShadowMaps))
        diagnostics.warn("no surface has a lightmap, so there are no separate layers");
}

StoredSurfaces storeSurfaces(const TracedLayers& layers, const PagePacker& pack, const StoreJob& job) {
    const Encoded encoded(job);
    const PagePlan plan = planPages(encoded, job);
    const PagePacking& packing = pack(plan.images);
    return {drawLight(packing, encoded, job), drawLayers(layers, packing, encoded, job),
            litSurfaces(plan, packing, encoded, job), packing.coveredTexels};
}

Baked finishLevel(Level level, StoredSurfaces stored, std::optional<std::vector<GridPoint>> grid,
                  std::shared_ptr<const LevelLights> lights, const Assets& assets, const LevelScene& described,
                  const Layout& layout, DebugLight debug, const BakeJob& job) {
    Baked baked{.level = std::move(level),
                .lighting = {std::move(stored.pages.unclamped), std::move(lights),
                             std::make_shared<BakedLayers>(std::move(stored.layers))},
                .counts = {job.sources.lamps.size() + job.sources.suns.size(), layout.charts.size(), layout.luxelCount,
                           job.rays, stored.coveredTexels}};
    if (grid)
        baked.level.grid = std::move(*grid);
    baked.level.lightmaps = std::move(stored.pages.lightmaps);
    baked.level.deluxemaps = std::move(stored.pages.deluxemaps);
    const std::vector<int> firstParts = replaceSurfaces(baked.level, std::move(stored.surfaces));
    if (job.meter != nullptr)
        baked.times = surfaceTimes(*job.meter, layout.receivers, described, baked.level, firstParts);

    paintFalseColour(baked.level, baked.lighting, debug, job.diagnostics);
    enlargeScenery(baked.level);
    remapShaders(baked.level, assets);
    storeLayers(*baked.lighting.layers, baked.level);
    return baked;
}

} // namespace q3kiln
