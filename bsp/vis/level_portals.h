#pragma once

#include "bsp/compile/tree.h"
#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/bsp/portal_graph.h"

namespace q3kiln {

/// The open leaves of a level and the portals between them, whichever compiler made it.
struct LevelPortals {
    /// Its clusters are single leaves, and so convex, even if the level's own are not. No portal has a flag.
    PortalGraph graph;
    std::vector<int> leaves;     ///< for each cluster of the graph, into Level::leaves
    std::vector<DBounds> bounds; ///< likewise
    Tree tree;
    bool sealed = false;
};

/// Finds the portals from the level's tree. `assets` tells which shaders are antiportals, as a BSP does not.
LevelPortals portalsOf(const Level& level, const Assets& assets);

} // namespace q3kiln
