#pragma once

#include "q3kiln/bsp/level_queries.h"
#include "q3kiln/light/solve/solve.h"

namespace q3kiln {

struct GridLight {
    Vec3 ambient{0};
    Vec3 directed{0};
};

struct GridSample {
    bool open = false;
    Vec3 direction{0, 0, 1};
};

struct GridSolution {
    std::vector<GridSample> points;
    /// For each layer of the solution, for each point.
    std::vector<std::vector<GridLight>> layers;
};

/// The engine takes no more points than this.
constexpr std::size_t kMaxGridPoints = std::size_t{1} << 20;

/// Makes worldspawn's `gridsize` one that the engine can use: whole, at least 8, and coarse enough for the level.
void settleGridSize(Level& level, Diagnostics& diagnostics);

GridSolution solveGrid(const GridLayout& grid, const Solution& solution, const BakeJob& job);

} // namespace q3kiln
