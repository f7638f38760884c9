#include "light/baker/atlas/chart_lookups.h"

#include "core/filling.h"
#include "core/parallel.h"

#include <algorithm>

namespace q3kiln {

ChartLookups chartLookups(const Layout& layout, const TracedScene& scene, bool stitch) {
    ChartLookups lookups;
    if (stitch)
        lookups.seams = seamSystems(findSeams(layout, scene), layout.receivers.size());
    lookups.filled.resize(layout.charts.size());
    lookups.sizes.resize(layout.charts.size());
    parallelFor(layout.charts.size(), [&](std::size_t number) {
        const Chart& chart = layout.charts[number];
        const bool buried = std::ranges::max(chart.receivers) < 0;
        lookups.sizes[number] = buried && layout.sheets[chart.sheet].block < 0 ? IVec2{1} : chart.box.size;
        if (buried)
            return;
        lookups.filled[number] = chart.receivers;
        fillFromNearest(lookups.filled[number], chart.box.size.x);
    });
    return lookups;
}

} // namespace q3kiln
