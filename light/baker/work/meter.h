#pragma once

#include "core/platform/process.h"
#include "light/baker/work/tiles.h"
#include "q3kiln/core/team.h"

#include <mutex>

namespace q3kiln {

/// Seconds of CPU time that a bake has spent.
struct Meter {
    double start = processSeconds();
    std::vector<float> receivers; ///< for each of the layout's
    double volume = 0;
    double total = 0;
    std::mutex mutex;

    /// Gives the team's leader everybody's times, and the total. Call it once, after the last pass.
    void collect(Team& team);
};

/// Times the calling thread's work. Each call charges the time since the one before, and the meter gets it all at the
/// end. With no meter, it does nothing.
class Laps {
public:
    explicit Laps(Meter* meter);
    Laps(const Laps&) = delete;
    Laps& operator=(const Laps&) = delete;
    ~Laps();

    /// Evenly, to the receivers of a tile, or else to the volume.
    void charge(const Tile& tile);
    void charge(std::size_t receiver);

private:
    double lap();

    Meter* meter_;
    double last_ = 0;
    std::vector<std::pair<std::size_t, float>> receivers_;
    double volume_ = 0;
};

} // namespace q3kiln
