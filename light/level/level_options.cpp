#include "light/level/level_options.h"

#include "bsp/lights/quake_lights.h"
#include "light/baker/charts/layout.h"
#include "light/level/debug_light.h"
#include "light/settings/light_settings.h"

#include <algorithm>

namespace q3kiln {

LightOptions optionsFor(const Level& level, const LightOptions& asked) {
    checkPageFormat({asked.pageSize, asked.chartPadding});
    if (asked.tone.gamma <= 0 || asked.tone.compensate <= 0 || asked.sampleScale <= 0 ||
        (asked.dirt && std::min(asked.dirt->depth, asked.dirt->full) <= 0))
        throw Error("gamma, compensation, the sample scale and the depth and fullness of dirt must be above zero");
    LightOptions options = asked;
    if (!options.dirt && hasDirtOnlyOnSomeLights(level))
        options.dirt = DirtOptions{.onDirect = 0};
    return withDebugSettings(withWorldKeys(options, level.entities[0]));
}

LightReadOptions readOptionsOf(const LightOptions& options) {
    return {options.sources, options.dropFaintDirect, options.dropFaintInGrid, options.floodLight};
}

BakeOptions bakeOptionsOf(const LightOptions& options) {
    return {.quality = options.quality,
            .supersampling = options.supersampling,
            .filter = options.filter,
            .bounces = options.bounces,
            .bounceScale = options.bounceScale,
            .bounceColourRatio = options.bounceColourRatio,
            .diffuseBoost = options.diffuseBoost,
            .levelScale = options.levelScale,
            .bounceOnly = options.bounceOnly,
            .dropFaintBounce = options.dropFaintBounce,
            .dirt = options.dirt,
            .volume = {options.grid.bounce, options.grid.directionality, options.grid.ambientDirectionality}};
}

BakeJob withOutputsFor(BakeJob job, const LightOptions& options) {
    job.directed = options.deluxe != Deluxe::Off || options.layers.direction;
    job.splits = options.layers.direct || options.layers.indirect;
    return job;
}

} // namespace q3kiln
