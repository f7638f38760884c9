#pragma once

#include <vector>

namespace q3kiln {

/// Seconds of CPU time, over all threads and all members of the team.
struct BakeTimes {
    /// Spent tracing the luxels and vertices of each surface of the level as it was given.
    std::vector<double> givenSurfaces;
    /// The same for the level as it is lit, in which some surfaces are split.
    std::vector<double> litSurfaces;
    double grid = 0;
    double total = 0;
};

} // namespace q3kiln
