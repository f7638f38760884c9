#pragma once

#include "bsp/compile/space.h"

namespace q3kiln {

/// The open leaves of the tree from which the engine must draw a surface, or collide with it. In order, each once.
std::vector<int> leavesOf(const DraftSurface& draft, const Space& space);
/// All that a solid reaches into, open or not.
std::vector<int> leavesOf(const Solid& solid, const Space& space);

/// Makes some of the tree's leaves, and the nodes above them, enclose `box`. The engine draws only as far as the
/// leaves in view reach.
void growLeaves(const std::vector<bool>& which, const DBounds& box, Level& level);

/// Fills in the level's nodes and leaves, without brushes or surfaces. The tree's leaf n becomes the
/// level's leaf n + 1, since other tools expect leaf 0 to be unused.
void storeTree(const Space& space, PlaneTable& planes, Level& level);

} // namespace q3kiln
