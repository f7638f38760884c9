#include "q3kiln/light/light.h"

#include "light/baker/incremental/kept_surfaces.h"
#include "light/baker/incremental/kept_volume.h"
#include "light/baker/layers/occlusion.h"
#include "light/level/level_options.h"
#include "light/level/places/probe_places.h"
#include "light/level/places/shadow_lights.h"
#include "light/level/steps.h"
#include "light/level/store/grid_points.h"
#include "light/level/store/probes.h"

#include <algorithm>
#include <iterator>

namespace q3kiln {
namespace {

// The steps of bakeLight, around which a Baker keeps all that an edit of the lights leaves as it is.

/// What the last bake was given, and made of it.
struct Input {
    LightOptions options;
    std::shared_ptr<const Assets> assets;
    std::vector<LightSource> shaderLights;
    std::shared_ptr<const LevelLights> lights;
};

Input readInput(const Level& level, std::shared_ptr<const Assets> assets, const LightOptions& options,
                const Input* last, Diagnostics& diagnostics) {
    const LightReadOptions reading = readOptionsOf(options);
    const bool sameShaders = last != nullptr && last->assets == assets && readOptionsOf(last->options) == reading;
    Input input{options, std::move(assets)};
    input.shaderLights = sameShaders ? last->shaderLights : readShaderLights(level, *input.assets, reading);
    input.lights =
        std::make_shared<const LevelLights>(readLights(level, *input.assets, reading, input.shaderLights, diagnostics));
    return input;
}

/// Whether the charts and the gather rays of the last bake hold for this one.
bool isSameScene(const Input& last, const Input& next, const Level& level, const TracedScene& scene) {
    LightOptions options = next.options;
    if (options.bounces > 0 && last.options.bounces > 0)
        options.bounces = last.options.bounces;
    // The scale decides which hits are too faint to keep.
    if (!options.dropFaintBounce)
        options.bounceScale = last.options.bounceScale;
    options.bounceColourRatio = last.options.bounceColourRatio;
    options.diffuseBoost = last.options.diffuseBoost;
    options.tone = last.options.tone;
    // Surfaces share luxels where their ambient light is equal, whether it is their own or the world's.
    const auto isRegrouped = [&](const Surface& surface) {
        return (surface.bake.ambient == next.lights->ambient) != (surface.bake.ambient == last.lights->ambient);
    };
    return options == last.options && next.lights->floodLight == last.lights->floodLight &&
           next.lights->whiteReflectance == last.lights->whiteReflectance &&
           next.lights->bounce == last.lights->bounce && next.lights->surfaceFloors == last.lights->surfaceFloors &&
           next.lights->linearTextures == last.lights->linearTextures && importanceOf(level) == scene.importance() &&
           std::ranges::none_of(level.surfaces, isRegrouped);
}

/// All that placeGlows reads of the lights.
std::vector<std::pair<Lamp, MeshShape>> glowsOf(const Lights& lights) {
    std::vector<std::pair<Lamp, MeshShape>> glows;
    for (const LightSource& light : lights.sources)
        if (const auto* shape = std::get_if<MeshShape>(&light.shape); shape != nullptr && light.baked)
            glows.emplace_back(lampOf(light), *shape);
    return glows;
}

/// Traces only those of `lights` that have no map yet.
void updateShadowMaps(std::vector<ShadowMap>& maps, const std::vector<ShadowLight>& lights, const Layout& layout,
                      const BakeJob& job) {
    std::erase_if(maps, [&](const ShadowMap& map) { return std::ranges::count(lights, map.light) == 0; });
    std::vector<ShadowLight> changed = lights;
    std::erase_if(changed,
                  [&](const ShadowLight& light) { return std::ranges::count(maps, light, &ShadowMap::light) > 0; });
    std::ranges::move(traceShadowMaps(changed, layout, job), std::back_inserter(maps));
    std::ranges::sort(maps, {}, [&](const ShadowMap& map) { return std::ranges::find(lights, map.light); });
}

/// What holds for as long as isSameScene does. Its members point at each other, so it does not move.
struct Kept {
    Kept(const Level& level, const Input& input, Diagnostics& diagnostics)
        : described(describeLevel(level, *input.assets, *input.lights, input.options)) {
        const LightOptions& options = input.options;
        const TracedScene& scene = described.scene;
        parallelInvoke(
            [&] {
                layout = layOutLevel(described, options, diagnostics);
                lookups = chartLookups(layout, scene, options.stitch);
            },
            [&] {
                glows = placeGlows(*input.lights, scene);
                if (!options.grid.enabled)
                    return;
                gridPlaces = placeGridPoints(gridLayout(level), scene);
                grid.emplace(gridPlaces.positions, VolumeForm::AmbientAndDirected, scene);
            });
        if (options.layers.probes) {
            probePlaces = placeProbes(level, described, options.layers.probeSpacing);
            probes.emplace(positionsOf(probePlaces), VolumeForm::Harmonics, scene);
        }
    }

    Kept(const Kept&) = delete;
    Kept& operator=(const Kept&) = delete;
    ~Kept() = default;

    LevelScene described;
    Layout layout;
    ChartLookups lookups;
    std::vector<Lamp> glows;
    GridPlaces gridPlaces;
    std::vector<ProbeSet> probePlaces;

    std::optional<KeptSurfaces> surfaces;
    std::optional<KeptVolume> grid;
    std::optional<KeptVolume> probes;
    TracedLayers layers;
    PagePacking packing;

    bool matchesCleanBake() const {
        return surfaces->matchesCleanBake() && (!grid || grid->matchesCleanBake()) &&
               (!probes || probes->matchesCleanBake());
    }
};

/// With `afresh`, all direct light is traced again.
Baked relight(Level level, const Input& input, const Sources& sources, Kept& kept, bool afresh,
              Diagnostics& diagnostics) {
    const LightOptions& options = input.options;
    const LightLimits& limits = input.lights->limits;
    const TracedScene& scene = kept.described.scene;
    const std::vector<ShadowLight> shadowed = shadowLights(*input.lights, options, scene.solids(), diagnostics);
    if (!afresh)
        warnOfEmptyBake(sources, limits, kept.layout, !shadowed.empty(), options, diagnostics);

    const BakeOptions bakeOptions = bakeOptionsOf(options);
    std::atomic<std::size_t> rays = 0;
    const BakeJob job =
        withOutputsFor({scene, sources, bakeOptions, effortFor(bakeOptions), diagnostics, rays}, options);
    if (!kept.surfaces)
        kept.surfaces.emplace(kept.layout, job);
    const Solution solution = afresh ? kept.surfaces->lightAfresh(job) : kept.surfaces->light(job);
    const auto lightOf = [&](KeptVolume& volume) {
        return afresh ? volume.lightAfresh(solution, job) : volume.light(solution, job);
    };

    if (kept.probes)
        kept.layers.probeSets = litProbes(kept.probePlaces, lightOf(*kept.probes).harmonics, limits, options);
    if (options.layers.occlusion && kept.layers.openness.empty() && !kept.layout.charts.empty())
        kept.layers.openness = traceOpenness(kept.layout, options.layers.occlusionDistance, job);
    updateShadowMaps(kept.layers.shadows, shadowed, kept.layout, job);

    const StoreJob store{level, kept.described, kept.layout, kept.lookups, solution, *input.lights, options};
    const auto pack = [&](std::vector<ChartImage> images) -> const PagePacking& {
        if (images != kept.packing.images || kept.packing.placements.empty())
            kept.packing = packPages(kept.layout, std::move(images), {options.pageSize, options.chartPadding});
        return kept.packing;
    };
    StoredSurfaces stored;
    std::optional<std::vector<GridPoint>> grid;
    parallelInvoke([&] { stored = storeSurfaces(kept.layers, pack, store); },
                   [&] {
                       if (kept.grid)
                           grid = gridPoints(kept.gridPlaces, lightOf(*kept.grid), solution, limits, options);
                   });
    return finishLevel(std::move(level), std::move(stored), std::move(grid), input.lights, *input.assets,
                       kept.described, kept.layout, options.debug, job);
}

} // namespace

struct Baker::State {
    Input input;
    std::unique_ptr<Kept> kept;
    /// What is kept points at the sources of the last bake until the next is done.
    std::unique_ptr<const Sources> sources;
    bool settled = true;
};

Baker::Baker() = default;
Baker::Baker(Baker&&) noexcept = default;
Baker& Baker::operator=(Baker&&) noexcept = default;
Baker::~Baker() = default;

Baked Baker::bake(Level level, std::shared_ptr<const Assets> assets, const LightOptions& asked,
                  Diagnostics& diagnostics) {
    std::unique_ptr<State> last = std::move(state_);
    // The path tracer and debug bakes have nothing to keep, and only a whole bake can be timed.
    if (asked.replacesLight() || asked.timed || asked.quality == Quality::Reference) {
        last.reset();
        return bakeLight(std::move(level), *assets, asked, diagnostics);
    }
    const LightOptions options = optionsFor(level, asked);
    poseForLighting(level, options, diagnostics);

    auto next = std::make_unique<State>();
    next->input = readInput(level, std::move(assets), options, last ? &last->input : nullptr, diagnostics);
    if (last && !isSameScene(last->input, next->input, level, last->kept->described.scene))
        last.reset();
    next->kept = last ? std::move(last->kept) : std::make_unique<Kept>(level, next->input, diagnostics);
    Kept& kept = *next->kept;
    if (last && glowsOf(*last->input.lights) != glowsOf(*next->input.lights))
        kept.glows = placeGlows(*next->input.lights, kept.described.scene);
    next->sources = std::make_unique<const Sources>(
        placeSources(*next->input.lights, kept.glows, kept.described.scene, diagnostics));

    Baked baked = relight(std::move(level), next->input, *next->sources, kept, false, diagnostics);
    next->settled = (!last || last->settled) && kept.matchesCleanBake();
    state_ = std::move(next);
    return baked;
}

bool Baker::isSettled() const {
    return !state_ || state_->settled;
}

Baked Baker::settle(Level level, Diagnostics& diagnostics) {
    poseForLighting(level, state_->input.options, diagnostics);
    Baked baked = relight(std::move(level), state_->input, *state_->sources, *state_->kept, true, diagnostics);
    state_->settled = true;
    return baked;
}

} // namespace q3kiln
