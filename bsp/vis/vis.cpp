#include "q3kiln/bsp/vis/vis.h"

#include "bsp/vis/far_plane.h"
#include "bsp/vis/level_portals.h"
#include "bsp/vis/rough_flood.h"
#include "bsp/vis/sight.h"

#include <fmt/core.h>

namespace q3kiln {
namespace {

/// From the leaves of `portals` to the level's own clusters.
Visibility tableOf(const BitMatrix& visible, const LevelPortals& portals, const Level& level, int clusters) {
    Visibility table{clusters, static_cast<int>(8 * wordsFor(clusters))};
    table.bits.resize(static_cast<std::size_t>(clusters) * table.rowBytes);
    const auto show = [&](int from, int to) {
        table.bits[static_cast<std::size_t>(from) * table.rowBytes + to / 8] |= 1U << (to % 8);
    };
    std::vector<int> clusterOf;
    std::vector<bool> hasVolume(clusters);
    for (const int leaf : portals.leaves)
        hasVolume[clusterOf.emplace_back(level.leaves[leaf].cluster)] = true;
    for (int from = 0; from < visible.size(); ++from)
        forEachBit(visible[from], [&](int to) { show(clusterOf[from], clusterOf[to]); });
    // Rounding can flatten a sliver to nothing, and the engine may still find the eye in it.
    for (int from = 0; from < clusters; ++from) {
        for (int to = 0; !hasVolume[from] && to < clusters; ++to) {
            show(from, to);
            show(to, from);
        }
    }
    return table;
}

} // namespace

Visibility computeVisibility(const Level& level, const Assets& assets, const VisOptions& options,
                             Diagnostics& diagnostics, Team& team) {
    constexpr std::string_view kOutcome = "so it gets no vis, and the engine will draw all of it from everywhere";
    std::int64_t clusters = 0;
    std::int64_t openLeaves = 0;
    for (const Leaf& leaf : level.leaves) {
        clusters = std::max(clusters, leaf.cluster + std::int64_t{1});
        openLeaves += leaf.cluster >= 0 ? 1 : 0;
    }
    if (std::max(clusters, openLeaves) > kMostVisClusters) {
        diagnostics.warn(fmt::format("the level has {} clusters and vis takes {}, {}; make more of its brushes detail",
                                     std::max(clusters, openLeaves), kMostVisClusters, kOutcome));
        return {};
    }
    const LevelPortals portals = portalsOf(level, assets);
    if (!portals.sealed) {
        diagnostics.note(fmt::format("the level is not sealed, {}; close the leak and compile it again", kOutcome));
        return {};
    }

    const Exits exits = exitsOf(portals.graph);
    team.agree("the portals", [&](Checksum& sum) {
        sum.addEach(exits.first);
        for (const Exit& exit : exits.all)
            sum.add(exit.to);
    });
    auto [visible, rough] =
        options.fast ? Sight{roughFlood(exits, team)}
                     : findSight(exits, {portals.tree, portals.leaves}, options.mostBeams, diagnostics, team);
    if (!team.leads())
        return {};
    if (rough > 0)
        diagnostics.note(fmt::format("{} of {} clusters see so many portals that they got only fast vis; make more "
                                     "brushes detail, or raise _blocksize",
                                     rough, exits.clusters()));
    applyFarPlane(level, portals, visible, diagnostics);
    return tableOf(visible, portals, level, static_cast<int>(clusters));
}

} // namespace q3kiln
