#pragma once

#include "bsp/level/baked_layers.h"
#include "bsp/lights/level_lights.h"
#include "q3kiln/light/light_options.h"

namespace q3kiln {

/// The sets that have any probes, with the light of positionsOf(sets) toned as a lightmap's is.
std::vector<ProbeSet> litProbes(std::vector<ProbeSet> sets, const std::vector<Harmonics>& light,
                                const LightLimits& limits, const LightOptions& options);

} // namespace q3kiln
