#pragma once

#include "export/scene/scene.h"
#include "q3kiln/bsp/level.h"

namespace q3kiln {

/// Adds what stops a player, as children of the nodes that show it, and fills SceneNode::hulls of triggers.
void addCollision(Scene& scene, const Level& level);

/// The corners of a brush, in metres. Empty if it has no volume.
std::vector<Vec3> cornersOf(const Level& level, const Brush& brush, double metresPerUnit);

} // namespace q3kiln
