#pragma once

#include "q3kiln/core/math.h"

#include <vector>

namespace q3kiln {

struct Placement {
    int page = -1;
    IVec2 corner{0};
};

/// Places rectangles, none larger than a page, on as few square pages as it can.
std::vector<Placement> packRectangles(const std::vector<IVec2>& sizes, int pageSize);

/// Gives each negative entry of a grid the value of the nearest entry that is not, if there is one.
void fillFromNearest(std::vector<int>& grid, int width);

} // namespace q3kiln
