#pragma once

#include "bsp/level/level_queries.h"
#include "light/baker/scene/traced_scene.h"

namespace q3kiln {

/// The engine takes no more points than this.
constexpr std::size_t kMaxGridPoints = std::size_t{1} << 20;

/// Makes worldspawn's `gridsize` one that the engine can use: whole, at least 8, and coarse enough for the level.
void settleGridSize(Level& level, Diagnostics& diagnostics);

/// Where the points of a grid are sampled: each in the open, some on both sides of a wall, and some nowhere.
struct GridPlaces {
    std::vector<Vec3> positions;
    std::vector<std::size_t> owners; ///< for each position, its point of the grid; ascending
    std::size_t pointCount = 0;
};

GridPlaces placeGridPoints(const GridLayout& grid, const TracedScene& scene);

} // namespace q3kiln
