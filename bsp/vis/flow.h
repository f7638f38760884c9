#pragma once

#include "bsp/vis/bit_matrix.h"
#include "bsp/vis/exits.h"
#include "q3kiln/core/team.h"

namespace q3kiln {

/// Clears the pairs in `visible`, a symmetric upper bound, that no straight line through the portals joins.
///
/// A cluster that would take more than its share of `mostBeams` keeps the bound. Returns how many did.
int flowBeams(const Exits& exits, std::int64_t mostBeams, BitMatrix& visible, Diagnostics& diagnostics, Team& team);

} // namespace q3kiln
