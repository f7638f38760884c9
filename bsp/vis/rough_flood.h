#pragma once

#include "bsp/vis/bit_matrix.h"
#include "bsp/vis/exits.h"
#include "q3kiln/core/team.h"

namespace q3kiln {

/// A quick upper bound on which cluster sees which: from each exit, all that can be reached through exits that lie
/// ahead of it and face away from it. The result is symmetric.
BitMatrix roughFlood(const Exits& exits, Team& team);

} // namespace q3kiln
