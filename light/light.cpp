#include "q3kiln/light/light.h"

#include "bsp/level/placement.h"
#include "core/parallel.h"
#include "light/layers/layer_baker.h"
#include "light/settings/light_settings.h"
#include "light/solve/debug_light.h"
#include "light/solve/meter.h"
#include "light/solve/sharing.h"
#include "light/store/grid_points.h"
#include "light/store/lit_surfaces.h"
#include "light/store/vertex_light.h"
#include "light/survey/false_colour.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace q3kiln {
namespace {

constexpr int kSmallestChartSide = 16;

void checkOptions(const LightOptions& options) {
    if (options.chartPadding < 0 || options.pageSize - 2 * options.chartPadding < kSmallestChartSide)
        throw Error(fmt::format("lightmap pages of {} texels leave no room for charts with a padding of {}",
                                options.pageSize, options.chartPadding));
    if (options.tone.gamma <= 0 || options.tone.compensate <= 0 || options.sampleScale <= 0 ||
        (options.dirt && std::min(options.dirt->depth, options.dirt->full) <= 0))
        throw Error("gamma, compensation, the sample scale and the depth and fullness of dirt must be above zero");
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

StoredSurfaces storeSurfaces(const Layout& layout, const ChartIndex& index, const ChartLookups& lookups,
                             const Solution& solution, PageMaker& pages, LayerBaker& layers, const BakeJob& job) {
    const Encoded encoded(layout, lookups, solution, job);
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
    for (const BorrowedTriangle& triangle : layout.borrowed) {
        wanted[triangle.chart] = true;
        keepsLightmap[triangle.flat.surface] = 1;
    }

    StoredSurfaces stored{pages.make(layout, solution, encoded, wanted, job), std::vector<LitSurface>(surfaces.size())};
    layers.draw(layout, lookups, solution, encoded, pages, job);
    if (job.options.debug == DebugLight::Charts)
        pages.paintCharts(stored.pages);
    parallelFor(surfaces.size(), [&](std::size_t at) {
        const auto number = static_cast<int>(at);
        LitSurface& lit = stored.surfaces[number];
        if (surfaces[number].lightmapped || keepsLightmap[number] != 0) {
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

bool isSameFlood(const std::optional<FloodLight>& a, const std::optional<FloodLight>& b) {
    return a && b ? a->colour == b->colour && a->distance == b->distance && a->intensity == b->intensity &&
                        a->directionScale == b->directionScale
                  : !a && !b;
}

LightOptions optionsFor(const Level& level, const LightOptions& asked) {
    return withDebugSettings(withWorldKeys(asked, level.entities[0]));
}

std::vector<std::vector<Plane>> importanceOf(const Level& level) {
    return level.source ? level.source->importance : std::vector<std::vector<Plane>>{};
}

/// The stages of a bake, each of which keeps what does not depend on the lights.
class Stages {
public:
    /// The assets must outlive it.
    Stages(const Assets& assets, Lifetime lifetime) : assets_(assets), lifetime_(lifetime) {}

    /// Whether what is kept holds for this level and these options.
    bool suit(const Level& level, const LightOptions& asked) const {
        LightOptions options = optionsFor(level, asked);
        const WorldLight world = worldLight(level.entities[0], options);
        // Surfaces share luxels where their ambient light is equal, whether it is their own or the world's.
        const auto isRegrouped = [&](const Surface& surface) {
            return (surface.bake.ambient == world.ambient) != (surface.bake.ambient == sources_->world.ambient);
        };
        if (options.bounces > 0 && options_.bounces > 0)
            options.bounces = options_.bounces;
        // The scale decides which hits are too faint to keep.
        if (!options.dropFaintBounce)
            options.bounceScale = options_.bounceScale;
        options.bounceColourRatio = options_.bounceColourRatio;
        options.diffuseBoost = options_.diffuseBoost;
        options.tone = options_.tone;
        return options == options_ && isSameFlood(world.floodLight, sources_->world.floodLight) &&
               importanceOf(level) == importance_ && std::ranges::none_of(level.surfaces, isRegrouped);
    }

    /// `assets` are the constructor's or newer ones. Those of the last call must still be alive.
    Baked bake(Level level, const Assets& assets, const LightOptions& asked, Diagnostics& diagnostics, Team& team) {
        checkOptions(asked);
        started_ = std::clock();
        options_ = optionsFor(level, asked);
        importance_ = importanceOf(level);
        adopt(std::move(level), diagnostics);
        const std::unique_ptr<const Sources> earlier = std::move(sources_);
        prepare(assets, {earlier.get(), std::exchange(latestAssets_, &assets) == &assets}, diagnostics);
        if (!options_.replacesLight())
            warnIfDark(*sources_, diagnostics);
        return light(false, diagnostics, team);
    }

    bool isSettled() const { return settled_; }

    Baked settle(Level level, Diagnostics& diagnostics) {
        adopt(std::move(level), diagnostics);
        Baked baked = light(true, diagnostics, Team::alone());
        settled_ = true;
        return baked;
    }

private:
    void adopt(Level level, Diagnostics& diagnostics) {
        level_ = std::move(level);
        shrinkScenery(level_);
        if (options_.grid.enabled || options_.layers.probes)
            settleGridSize(level_, diagnostics);
    }

    Baked light(bool settling, Diagnostics& diagnostics, Team& team) {
        std::atomic<std::size_t> rays = 0;
        const auto meter = options_.timed ? std::make_unique<Meter>(layout_.receivers, started_) : nullptr;
        const BakeJob job{*scene_, *sources_, options_, effortFor(options_), diagnostics, rays, team, meter.get()};
        const Solution solution = options_.replacesLight() ? debugSolution(layout_, job)
                                  : settling               ? surfaceSolver_->settle(job)
                                                           : surfaceSolver_->solve(job);
        settled_ = settled_ && !surfaceSolver_->strayed();
        if (settling && gridSolver_)
            gridSolver_->forgetLots();
        if (lifetime_ == Lifetime::OneBake)
            surfaceSolver_.reset();
        if (settling)
            layers_.forgetLots();
        layers_.trace(layout_, solution, *latestAssets_, job, lifetime_);
        if (!team.leads()) {
            solveGrid(solution, job);
            collectTimes(job);
            collectRays(job);
            return {};
        }
        Lighting lighting = store(solution, job);
        settled_ = settled_ && !(gridSolver_ && gridSolver_->strayed()) && !layers_.strayed();
        BakeTimes times = collectTimes(job);
        paintFalseColour(level_, lighting, options_.debug, diagnostics);
        enlargeScenery(level_);
        remapShaders(level_, *latestAssets_);
        layers_.store(level_);
        return {std::move(level_),
                std::move(lighting),
                {sources_->lights.size() + sources_->suns.size(), layout_.charts.size(), layout_.luxelCount,
                 collectRays(job), pages_.coveredTexels()},
                std::move(times)};
    }

    void prepare(const Assets& assets, const EarlierSources& earlier, Diagnostics& diagnostics) {
        const WorldLight world = worldLight(level_.entities[0], options_);
        const auto find = [&] {
            sources_ =
                std::make_unique<Sources>(options_.debug == DebugLight::Charts
                                              ? Sources{world}
                                              : findSources(*scene_, world, assets, options_, diagnostics, earlier));
        };
        if (scene_) {
            scene_->setWorldAmbient(world.ambient);
            return find();
        }
        scene_.emplace(level_, assets_, world.ambient, options_);
        parallelInvoke(
            [&] {
                layout_ =
                    layOut(*scene_, options_.pageSize - 2 * options_.chartPadding, diagnostics, options_.chartPadding);
            },
            find);
        surfaceSolver_.emplace(layout_, index_.emplace(layout_, scene_->surfaces()), lifetime_);
    }

    BakeTimes collectTimes(const BakeJob& job) const {
        if (job.meter == nullptr)
            return {};
        job.meter->collect(job.team);
        return job.team.leads() ? job.meter->times(*scene_, level_, firstParts_) : BakeTimes{};
    }

    GridSolution solveGrid(const Solution& solution, const BakeJob& job) {
        if (!options_.grid.enabled)
            return {};
        if (!gridSolver_)
            gridSolver_.emplace(placeGridPoints(gridLayout(level_), *scene_), *scene_, lifetime_);
        return gridSolver_->solve(solution, job);
    }

    /// Puts the light into the level.
    Lighting store(const Solution& solution, const BakeJob& job) {
        StoredSurfaces stored;
        std::vector<GridPoint> grid;
        parallelInvoke(
            [&] {
                if (!lookups_)
                    lookups_.emplace(layout_, *index_, job);
                stored = storeSurfaces(layout_, *index_, *lookups_, solution, pages_, layers_, job);
            },
            [&] { grid = gridPoints(solveGrid(solution, job), solution, job); });
        if (options_.grid.enabled)
            level_.grid = std::move(grid);
        level_.lightmaps = std::move(stored.pages.lightmaps);
        level_.deluxemaps = std::move(stored.pages.deluxemaps);
        firstParts_ = replaceSurfaces(level_, std::move(stored.surfaces));
        return {std::move(stored.pages.unclamped)};
    }

    const Assets& assets_;
    const Assets* latestAssets_ = nullptr;
    Lifetime lifetime_;
    bool settled_ = true;
    /// The scene refers to it. It holds a level only during a bake.
    Level level_;
    LightOptions options_;
    std::vector<std::vector<Plane>> importance_;
    std::optional<BakeScene> scene_;
    std::unique_ptr<const Sources> sources_;
    Layout layout_;
    std::optional<ChartIndex> index_;
    std::optional<SurfaceSolver> surfaceSolver_;
    std::optional<GridSolver> gridSolver_;
    std::optional<ChartLookups> lookups_;
    PageMaker pages_;
    LayerBaker layers_;
    std::clock_t started_ = 0;
    std::vector<int> firstParts_; ///< see replaceSurfaces
};

} // namespace

Baked bakeLight(Level level, const Assets& assets, const LightOptions& options, Diagnostics& diagnostics, Team& team) {
    return Stages(assets, Lifetime::OneBake).bake(std::move(level), assets, options, diagnostics, team);
}

struct Baker::State {
    explicit State(const std::shared_ptr<const Assets>& assets)
        : firstAssets(assets), stages(*assets, Lifetime::Resident) {}

    std::shared_ptr<const Assets> firstAssets;
    std::shared_ptr<const Assets> latestAssets;
    Stages stages;
};

Baker::Baker() = default;
Baker::Baker(Baker&&) noexcept = default;
Baker& Baker::operator=(Baker&&) noexcept = default;
Baker::~Baker() = default;

Baked Baker::bake(Level level, std::shared_ptr<const Assets> assets, const LightOptions& options,
                  Diagnostics& diagnostics) {
    std::unique_ptr<State> state = std::move(state_);
    if (state && !state->stages.suit(level, options))
        state.reset();
    // The path tracer and debug bakes have nothing to keep, and only a whole bake can be timed.
    if (options.replacesLight() || options.timed || options.quality == Quality::Reference)
        return bakeLight(std::move(level), *assets, options, diagnostics);
    if (!state)
        state = std::make_unique<State>(assets);
    Baked baked = state->stages.bake(std::move(level), *assets, options, diagnostics, Team::alone());
    state->latestAssets = std::move(assets);
    state_ = std::move(state);
    return baked;
}

bool Baker::isSettled() const {
    return !state_ || state_->stages.isSettled();
}

Baked Baker::settle(Level level, Diagnostics& diagnostics) {
    return state_->stages.settle(std::move(level), diagnostics);
}

} // namespace q3kiln
