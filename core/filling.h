#pragma once

#include <vector>

namespace q3kiln {

/// Gives each negative entry of a grid the value of the nearest entry that is not, if there is one.
void fillFromNearest(std::vector<int>& grid, int width);

} // namespace q3kiln
