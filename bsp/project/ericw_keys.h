#pragma once

#include "q3kiln/bsp/dialect.h"
#include "q3kiln/bsp/map/map.h"

namespace q3kiln {

// Each of these adds our keys for those that ericw-tools reads on brush entities. One of ours that is written wins.

/// Whether the game gets the class's brushes as a part of the world.
bool staysInWorld(const Entity& keys);

/// _phong, _phong_angle, _phong_angle_concave and _phong_group.
void translateSmoothing(Map& map);

/// _shadow, _shadowself, _shadowworldonly and _switchableshadow, which is baked switched on.
void translateShadows(Map& map);

/// _minlight, _minlight_color and _minlight_exclude.
void translateMinLight(Map& map, Dialect dialect);

} // namespace q3kiln
