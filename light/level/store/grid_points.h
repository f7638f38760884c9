#pragma once

#include "bsp/lights/level_lights.h"
#include "light/baker/solve/volume_light.h"
#include "light/level/places/grid_places.h"
#include "q3kiln/light/light_options.h"

namespace q3kiln {

/// The grid as the level stores it. A point keeps the steady light and its brightest styles.
std::vector<GridPoint> gridPoints(const GridPlaces& places, const VolumeLight& light, const Solution& solution,
                                  const LightLimits& limits, const LightOptions& options);

} // namespace q3kiln
