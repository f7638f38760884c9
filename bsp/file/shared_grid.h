#pragma once

#include "q3kiln/bsp/level.h"

namespace q3kiln::bsp_file {

/// The lightgrid of RBSP and FBSP, whose points share at most 65,535 records.
struct SharedGrid {
    std::vector<GridPoint> records;
    std::vector<std::uint16_t> indices; ///< one for each point
};

/// Only equal points share a record, unless there are too many. Then those whose bytes are near enough do. Throws Error
/// if their styles alone need more records.
SharedGrid sharedGrid(const std::vector<GridPoint>& grid);

} // namespace q3kiln::bsp_file
