#pragma once

#include "q3kiln/bsp/level.h"

namespace q3kiln {

struct ScaleOptions {
    Vec3 factors{1}; ///< each above 0
    /// The height above a player's start that is scaled in place of its origin, so that feet stay on the floor.
    float spawnHeight = 0;
};

/// The level stretched about the origin, with its textures, its light and its vis. Lights keep their strengths.
/// Throws Error if it would not fit a BSP.
Level scaledLevel(Level level, const ScaleOptions& options);

} // namespace q3kiln
