#pragma once

#include "bsp/level/baked_layers.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/core/diagnostics.h"

// No Quake engine reads separate layers or probes, so a level keeps them among its extra lumps.

namespace q3kiln {

/// Puts these in place of any that the level has. If they are empty, it is left with no lump for them.
/// The probes' light and walls are rounded to half floats.
void storeLayers(const BakedLayers& baked, Level& level);

/// The level's layers, in the order that its pages now have. Gives none, with a warning, if a later q3kiln wrote them
/// or the lightmap coordinates have changed since. Throws Error if they are damaged.
BakedLayers readLayers(const Level& level, Diagnostics& diagnostics);

} // namespace q3kiln
