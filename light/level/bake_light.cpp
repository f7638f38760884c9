#include "q3kiln/light/light.h"

#include "light/baker/layers/occlusion.h"
#include "light/baker/work/distribution.h"
#include "light/baker/work/meter.h"
#include "light/level/debug_light.h"
#include "light/level/level_options.h"
#include "light/level/places/probe_places.h"
#include "light/level/places/shadow_lights.h"
#include "light/level/steps.h"
#include "light/level/store/grid_points.h"
#include "light/level/store/probes.h"

namespace q3kiln {
namespace {

TracedLayers traceLayers(const std::vector<ShadowLight>& shadowed, const StoreJob& store, const BakeJob& job) {
    const LayerOptions& options = store.options.layers;
    TracedLayers layers;
    if (options.probes) {
        std::vector<ProbeSet> sets = placeProbes(store.level, store.described, options.probeSpacing);
        const VolumeLight light =
            lightVolume({positionsOf(sets), job.scene}, VolumeForm::Harmonics, store.solution, job);
        layers.probeSets = litProbes(std::move(sets), light.harmonics, store.lights.limits, store.options);
    }
    if (options.occlusion && !store.layout.charts.empty())
        layers.openness = traceOpenness(store.layout, options.occlusionDistance, job);
    layers.shadows = traceShadowMaps(shadowed, store.layout, job);
    return layers;
}

std::optional<std::vector<GridPoint>> lightGrid(const StoreJob& store, const BakeJob& job) {
    if (!store.options.grid.enabled)
        return std::nullopt;
    const GridPlaces places = placeGridPoints(gridLayout(store.level), job.scene);
    const VolumeLight light =
        lightVolume({places.positions, job.scene}, VolumeForm::AmbientAndDirected, store.solution, job);
    return gridPoints(places, light, store.solution, store.lights.limits, store.options);
}

} // namespace

Baked bakeLight(Level level, const Assets& assets, const LightOptions& asked, Diagnostics& diagnostics, Team& team) {
    Meter meter;
    const LightOptions options = optionsFor(level, asked);
    poseForLighting(level, options, diagnostics);

    // From the level to meshes, sources and places to sample.
    const auto lights =
        std::make_shared<const LevelLights>(readLights(level, assets, readOptionsOf(options), diagnostics));
    const LevelScene described = describeLevel(level, assets, *lights, options);
    const TracedScene& scene = described.scene;
    Layout layout;
    Sources sources;
    parallelInvoke([&] { layout = layOutLevel(described, options, diagnostics); },
                   [&] {
                       if (options.debug != DebugLight::Charts)
                           sources = placeSources(*lights, placeGlows(*lights, scene), scene, diagnostics);
                   });
    const std::vector<ShadowLight> shadowed = shadowLights(*lights, options, scene.solids(), diagnostics);
    warnOfEmptyBake(sources, lights->limits, layout, !shadowed.empty(), options, diagnostics);

    // The baker's passes.
    const BakeOptions bakeOptions = bakeOptionsOf(options);
    std::atomic<std::size_t> rays = 0;
    BakeJob job = withOutputsFor(
        {scene, sources, bakeOptions, effortFor(bakeOptions), diagnostics, rays, false, false, team}, options);
    if (options.timed) {
        meter.receivers.resize(layout.receivers.size());
        job.meter = &meter;
    }
    const Solution solution =
        options.replacesLight() ? debugSolution(options.debug, layout, job) : lightSurfaces(layout, job);
    ChartLookups lookups;
    const StoreJob store{level, described, layout, lookups, solution, *lights, options};
    const TracedLayers layers = traceLayers(shadowed, store, job);

    // Back into the level. Storing the surfaces leaves threads idle, so the grid is lit meanwhile.
    StoredSurfaces stored;
    std::optional<std::vector<GridPoint>> grid;
    PagePacking packing;
    const auto pack = [&](std::vector<ChartImage> images) -> const PagePacking& {
        return packing = packPages(layout, std::move(images), {options.pageSize, options.chartPadding});
    };
    parallelInvoke(
        [&] {
            if (!team.leads())
                return;
            lookups = chartLookups(layout, scene, options.stitch);
            stored = storeSurfaces(layers, pack, store);
        },
        [&] { grid = lightGrid(store, job); });
    collectCosts(job);
    if (!team.leads())
        return {};
    return finishLevel(std::move(level), std::move(stored), std::move(grid), lights, assets, described, layout,
                       options.debug, job);
}

} // namespace q3kiln
