#pragma once

#include "light/baker/rays/ray_scene.h"

namespace q3kiln {

/// Writes the lanes of `hits` whose ray is active and hits something.
void findNearest(const QuadTree& tree, const RayPacket& rays, LaneMask active, HitPacket& hits);

/// The lanes of `active` that hit something.
LaneMask findBlocked(const QuadTree& tree, const RayPacket& rays, LaneMask active);

} // namespace q3kiln
