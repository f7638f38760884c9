#pragma once

#include "q3kiln/core/winding.h"

#include <vector>

namespace q3kiln {

/// An opening between two clusters.
struct Portal {
    /// Counter-clockwise seen from cluster `front`, so its normal points into that cluster.
    Winding winding;
    /// The plane of the winding, exact even where the winding is a sliver.
    DPlane plane;
    int front = 0;
    int back = 0;
    bool hint = false; ///< it lies in a hint face
    bool sky = false;  ///< one of its clusters touches a sky surface
    bool operator==(const Portal&) const = default;
};

/// All that vis needs to know of a level. Each cluster is one convex leaf. Openings in an antiportal are left out.
struct PortalGraph {
    int clusters = 0;
    std::vector<Portal> portals;
    bool operator==(const PortalGraph&) const = default;
};

} // namespace q3kiln
