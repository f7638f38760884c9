#pragma once

#include "light/baker/charts/layout.h"

namespace q3kiln {

/// One sheet's share of a Layout, with receivers counted from 0.
struct SheetLayout {
    std::vector<Chart> charts;
    std::vector<Receiver> receivers;
    std::vector<IVec2> latticePoints;
    std::vector<LuxelCell> cells;
    std::vector<std::pair<int, int>> readAcrossWalls;

    int add(const Receiver& receiver, const IVec2& point) {
        receivers.push_back(receiver);
        latticePoints.push_back(point);
        return static_cast<int>(receivers.size()) - 1;
    }
};

/// Samples a sheet and cuts it into charts of at most `maxSide` luxels a side.
SheetLayout layOutSheet(const Sheet& sheet, const TracedScene& scene, int maxSide);

} // namespace q3kiln
