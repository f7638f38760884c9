#pragma once

#include "apps/input/level_input.h"
#include "apps/job/job.h"
#include "q3kiln/light/light.h"

namespace q3kiln {

/// Lights a BSP. For one from another compiler, what it lacks comes from the .map and .srf beside it.
/// Unless `mayDarken`, refuses a lit level whose light entities are nowhere to be found.
Baked relight(LevelInput input, const SideFiles& files, const Assets& assets, LightOptions options, bool mayDarken,
              Job& job);

} // namespace q3kiln
