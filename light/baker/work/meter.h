#pragma once

#include "light/baker/work/tiles.h"
#include "q3kiln/core/team.h"

#include <ctime>

namespace q3kiln {

/// Seconds of CPU time that a bake has spent.
struct Meter {
    std::clock_t start = 0;       ///< the std::clock() at which the bake began
    std::vector<float> receivers; ///< for each of the layout's
    double volume = 0;
    double total = 0;

    /// Gives the team's leader everybody's times, and the total. Call it once, after the last pass.
    void collect(Team& team);
};

/// Times the calling thread's work. Each call charges the time since the one before. With no meter, it does nothing.
class Laps {
public:
    explicit Laps(Meter* meter);

    /// Evenly, to the receivers of a tile, or else to the volume.
    void charge(const Tile& tile);
    void charge(std::size_t receiver);

private:
    double lap();

    Meter* meter_;
    double last_ = 0;
};

} // namespace q3kiln
