#pragma once

#include "core/disjoint_sets.h"
#include "core/parallel.h"
#include "light/baker/charts/layout.h"
#include "q3kiln/light/bake_options.h"

#include <vector>

namespace q3kiln {

/// Joins the receivers that are neighbours in a cell, and for which `blockOf` is equal.
template <class BlockOf>
void joinWithinBlocks(const Layout& layout, const BlockOf& blockOf, DisjointSets& sets) {
    parallelFor(layout.stretches.size(), [&](std::size_t stretch) {
        for (const LuxelCell& cell : layout.stretches[stretch].cells.of(layout.cells)) {
            const std::array blocks{blockOf(cell[0]), blockOf(cell[1]), blockOf(cell[2]), blockOf(cell[3])};
            for (const auto& [a, b] : {std::pair{0, 1}, {0, 2}, {1, 3}, {2, 3}})
                if (blocks[a] == blocks[b])
                    sets.join(cell[a], cell[b]);
        }
    });
}

/// Whether a point is in an importance volume or within `margin` of one. All are, in a scene that has none.
bool isImportant(const TracedScene& scene, const Vec3& point, float margin);

/// The side, in luxels, of the block in which one cell takes the sampled light for all. 2 is the cell itself.
int blockSide(const Receiver& receiver, const TracedScene& scene, const BakeOptions& options);

/// For each receiver, how often it is filtered.
using Passes = std::vector<std::uint8_t>;

/// Where sampled light is coarser than the luxels. Both lists are empty if it is nowhere.
struct Coarsening {
    /// For each receiver, the one of its phase whose samples it takes: itself, or one that no wall parts from it.
    std::vector<int> standIns;
    Passes passes; ///< that hide the edges of the blocks
};

Coarsening coarsen(const Layout& layout, const TracedScene& scene, const BakeOptions& options);

} // namespace q3kiln
