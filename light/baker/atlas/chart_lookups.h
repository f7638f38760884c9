#pragma once

#include "light/baker/atlas/seams.h"

namespace q3kiln {

/// What it takes to draw the charts of a layout, whatever their light.
struct ChartLookups {
    std::vector<SeamSystem> seams;
    /// For each chart its receivers, with the texels that nothing reads filled from the nearest. Empty for a chart that
    /// is wholly buried.
    std::vector<std::vector<int>> filled;
    /// For each chart, the texels that it takes: one, if it is buried and need not keep its place in a block.
    std::vector<IVec2> sizes;
};

/// Without `stitch`, there are no seams to close.
ChartLookups chartLookups(const Layout& layout, const TracedScene& scene, bool stitch);

} // namespace q3kiln
