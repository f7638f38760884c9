#pragma once

#include "bsp/games/games.h"
#include "q3kiln/bsp/compile/compile.h"

namespace q3kiln {

// The file can hold more than the game can load, and other engines and glTF take more, so these only warn.

/// Of too many entities or brush entities, and of keys that the entity lump cuts or drops. `places` has one entry for
/// each entity.
void checkEntityLimits(const std::vector<Entity>& entities, const std::vector<MapPlace>& places,
                       const GameEngine& engine, const Map& map, Diagnostics& diagnostics);

/// Of long shader names, and of surfaces too large to draw or to collide with.
void checkSurfaceLimits(const Level& level, const GameEngine& engine, const Map& map, Diagnostics& diagnostics);

} // namespace q3kiln
