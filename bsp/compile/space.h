#pragma once

#include "bsp/compile/flood.h"
#include "bsp/compile/parts.h"

namespace q3kiln {

/// The world, divided into convex leaves.
struct Space {
    Cells cells;
    std::vector<int> clusters; ///< for each leaf; -1 if it is solid or outside the level
    std::vector<int> areas;    ///< likewise
    int clusterCount = 0;
    bool sealed = false;
    std::vector<DVec3> leakPath;
};

/// A first tree, of every wall's every face, which tells inside from outside.
Cells roughCells(const MapParts& parts);

/// The rough cells that the occupants can reach. Warns of a leak.
Flood findInside(const MapParts& parts, const Cells& rough, const Map& map, Diagnostics& diagnostics);

/// Finds the inside of the world, and cuts each Side::visible of the world down to what faces it. Warns of a leak.
Space divideSpace(MapParts& parts, const Map& map, Diagnostics& diagnostics);

/// `touchesSky` has an entry for each leaf.
PortalGraph portalGraph(const Space& space, const std::vector<bool>& touchesSky);

} // namespace q3kiln
