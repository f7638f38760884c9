#pragma once

#include "bsp/lights/level_lights.h"
#include "light/baker/work/job.h"
#include "q3kiln/light/light_options.h"

namespace q3kiln {

// From the options of a level's bake to those of its parts.

/// Those that hold once worldspawn has had its say. Throws Error if they cannot work.
LightOptions optionsFor(const Level& level, const LightOptions& asked);

LightReadOptions readOptionsOf(const LightOptions& options);
BakeOptions bakeOptionsOf(const LightOptions& options);

/// `job`, asked for what the deluxemaps and the layers need.
BakeJob withOutputsFor(BakeJob job, const LightOptions& options);

} // namespace q3kiln
