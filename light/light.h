#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/bsp/lighting.h"
#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/team.h"
#include "q3kiln/light/light_options.h"

#include <cstddef>

namespace q3kiln {

struct BakeCounts {
    std::size_t lights = 0;
    std::size_t charts = 0;
    std::size_t luxels = 0;
    std::size_t rays = 0;
};

struct Baked {
    Level level; ///< with new lightmaps, lightmap coordinates, vertex colours and grid
    Lighting lighting;
    BakeCounts counts;
};

/// Lays out new charts and lights them. The lights are those of `level.source`, or else those among its entities.
/// Only the team's leader gets a result.
Baked bakeLight(Level level, const Assets& assets, const LightOptions& options, Diagnostics& diagnostics,
                Team& team = Team::alone());

} // namespace q3kiln
