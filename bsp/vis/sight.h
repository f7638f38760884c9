#pragma once

#include "bsp/vis/flow.h"
#include "q3kiln/core/team.h"

namespace q3kiln {

struct Sight {
    BitMatrix visible; ///< symmetric
    int roughClusters = 0;
};

/// Flows from every cluster. One keeps the rough flood if it would take more than its share of `mostBeams`, or lies
/// between two that see nearly all of a large level.
Sight findSight(const Exits& exits, const FrontToBack& order, std::int64_t mostBeams, Diagnostics& diagnostics,
                Team& team);

} // namespace q3kiln
