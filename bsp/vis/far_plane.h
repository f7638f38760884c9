#pragma once

#include "bsp/vis/bit_matrix.h"
#include "bsp/vis/level_portals.h"

namespace q3kiln {

/// Hides from each other the leaves that are farther apart than the worldspawn's `_farplanedist`, if it has one.
/// Neighbours stay in view, and so do leaves that touch the sky.
void applyFarPlane(const Level& level, const LevelPortals& portals, BitMatrix& visible, Diagnostics& diagnostics);

} // namespace q3kiln
