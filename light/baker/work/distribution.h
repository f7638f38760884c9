#pragma once

#include "light/baker/charts/layout.h"
#include "light/baker/work/job.h"
#include "light/baker/work/tiles.h"

namespace q3kiln {

// What goes around a pass: its threads, its team, its progress and its timing.

/// A pass's work on one tile, which is given with its number in the tiling.
using TileWork = std::function<void(const Tile& tile, std::size_t number)>;

struct TilePass {
    std::string task; ///< names its progress
    /// Prepares for a batch of tiles, on the thread that will work on them.
    std::function<TileWork(std::span<const Tile> batch)> begin;
    /// Puts what the work wrote for one of the tiles' items through the archive.
    std::function<void(int item, Archive&)> result;
};

/// Works on each tile once, somewhere in the job's team.
void runPass(const TilePass& pass, const Tiling& tiling, const BakeJob& job);

/// Each member of a team builds the layout and the sources for itself. Another kind of processor may round a last bit
/// differently, which does no harm, so only what would misplace or change light is compared.
void agreeOnScene(const Layout& layout, const BakeJob& job);

/// Colours are compared to within one part in this.
constexpr float kColourSteps = 256;

/// Gives the team's leader everybody's count of rays, and their times. Call it once, after the last pass.
void collectCosts(const BakeJob& job);

} // namespace q3kiln
