#pragma once

#include "light/solve/grid.h"

namespace q3kiln {

/// The grid as the level stores it. A point keeps the steady layer and its brightest styles.
std::vector<GridPoint> gridPoints(const GridSolution& grid, const Solution& solution, const BakeJob& job);

} // namespace q3kiln
