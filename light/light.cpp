#include "q3kiln/light/light.h"

#include "q3kiln/bsp/placement.h"
#include "q3kiln/core/parallel.h"
#include "q3kiln/light/solve/sharing.h"
#include "q3kiln/light/store/grid_points.h"
#include "q3kiln/light/store/lit_surfaces.h"
#include "q3kiln/light/store/vertex_light.h"

#include <fmt/core.h>

namespace q3kiln {
namespace {

constexpr int kSmallestChartSide = 16;

void checkOptions(const LightOptions& options) {
    if (options.chartPadding < 0 || options.pageSize - 2 * options.chartPadding < kSmallestChartSide)
        throw Error(fmt::format("lightmap pages of {} texels leave no room for charts with a padding of {}",
                                options.pageSize, options.chartPadding));
    if (options.tone.gamma <= 0 || options.tone.compensate <= 0 || options.sampleScale <= 0 ||
        (options.dirt && options.dirt->depth <= 0))
        throw Error("gamma, compensation, the sample scale and the depth of dirt must be above zero");
}

void warnIfDark(const Sources& sources, Diagnostics& diagnostics) {
    const WorldLight& world = sources.world;
    if (sources.lights.empty() && sources.suns.empty() && sources.skies.empty() && !world.floodLight &&
        largest(world.ambient + world.minLight) <= 0)
        diagnostics.warn("nothing gives light, so the level will be black; add a light entity, a sky with a sun, or "
                         "_ambient on worldspawn");
}

struct StoredSurfaces {
    Pages pages;
    std::vector<LitSurface> surfaces;
};

StoredSurfaces storeSurfaces(const Layout& layout, const ChartIndex& index, const Solution& solution,
                             const BakeJob& job) {
    const Encoded encoded(layout, index, solution, job);
    const std::vector<BakeSurface>& surfaces = job.scene.surfaces();
    std::vector<char> keepsLightmap(surfaces.size());
    parallelFor(surfaces.size(), [&](std::size_t number) {
        keepsLightmap[number] = static_cast<char>(
            surfaces[number].lightmapped && !suitsVertexLight(static_cast<int>(number), layout, index, encoded, job));
    });
    std::vector<bool> wanted(layout.charts.size());
    for (std::size_t chart = 0; chart < wanted.size(); ++chart)
        for (const ChartTriangle& triangle : layout.charts[chart].triangles)
            if (keepsLightmap[layout.sheets[layout.charts[chart].sheet].triangles[triangle.source].surface] != 0)
                wanted[chart] = true;

    StoredSurfaces stored{makePages(layout, solution, encoded, wanted, job), std::vector<LitSurface>(surfaces.size())};
    parallelFor(surfaces.size(), [&](std::size_t at) {
        const auto number = static_cast<int>(at);
        LitSurface& lit = stored.surfaces[number];
        if (surfaces[number].lightmapped) {
            lit = litSurface(number, layout, index, encoded, keepsLightmap[number] != 0 ? &stored.pages : nullptr, job);
        } else {
            lit.parts.push_back(withoutLight(job.scene.level().surfaces[number]));
            storeVertexLight(lit.parts[0], number, layout, solution, encoded, job);
        }
        lit.mayBeSplit = !surfaces[number].shader->autosprite;
    });
    return stored;
}

/// A shader with q3map_remapShader lights the level as itself, and is then drawn as the other.
void remapShaders(Level& level, const Assets& assets) {
    for (LevelShader& shader : level.shaders)
        if (const std::string& other = assets.shader(shader.name).geometry.remapShader; !other.empty())
            shader.name = assets.shader(other).name;
}

} // namespace

Baked bakeLight(Level level, const Assets& assets, const LightOptions& options, Diagnostics& diagnostics, Team& team) {
    checkOptions(options);
    shrinkScenery(level);
    if (options.grid.enabled)
        settleGridSize(level, diagnostics);
    const WorldLight world = worldLight(level.entities[0], options);
    const BakeScene scene(level, assets, world.ambient, options);
    Sources sources;
    Layout layout;
    parallelInvoke([&] { layout = layOut(scene, options.pageSize - 2 * options.chartPadding, diagnostics); },
                   [&] { sources = findSources(scene, world, assets, options, diagnostics); });
    warnIfDark(sources, diagnostics);

    std::atomic<std::size_t> rays = 0;
    const BakeJob job{scene, sources, options, effortFor(options), diagnostics, rays, team};
    const ChartIndex index(layout, scene.surfaces());
    const Solution solution = solveSurfaces(layout, index, job);
    if (!team.leads()) {
        if (options.grid.enabled)
            solveGrid(gridLayout(level), solution, job);
        collectRays(job);
        return {};
    }
    StoredSurfaces stored;
    std::vector<GridPoint> grid;
    parallelInvoke([&] { stored = storeSurfaces(layout, index, solution, job); },
                   [&] {
                       if (options.grid.enabled)
                           grid = gridPoints(solveGrid(gridLayout(level), solution, job), solution, job);
                   });

    if (options.grid.enabled)
        level.grid = std::move(grid);
    level.lightmaps = std::move(stored.pages.lightmaps);
    level.deluxemaps = std::move(stored.pages.deluxemaps);
    replaceSurfaces(level, std::move(stored.surfaces));
    enlargeScenery(level);
    remapShaders(level, assets);
    return {std::move(level),
            {std::move(stored.pages.unclamped)},
            {sources.lights.size() + sources.suns.size(), layout.charts.size(), layout.luxelCount, collectRays(job)}};
}

} // namespace q3kiln
