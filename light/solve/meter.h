#pragma once

#include "light/solve/tiles.h"
#include "q3kiln/core/team.h"
#include "q3kiln/light/bake_times.h"

#include <ctime>

namespace q3kiln {

/// Adds up the CPU time that a bake spends on each receiver.
class Meter {
public:
    /// The receivers must outlive it. `start` is the std::clock() at which the bake began.
    Meter(std::span<const Receiver> receivers, std::clock_t start);

    /// Gives the team's leader everybody's times. Call it once, after the last pass.
    void collect(Team& team);

    /// Surface n of the scene has become those from firstPart[n] up to firstPart[n + 1] of `lit`.
    BakeTimes times(const BakeScene& scene, const Level& lit, const std::vector<int>& firstPart) const;

private:
    friend class Laps;

    std::span<const Receiver> receivers_;
    std::clock_t start_;
    std::vector<float> seconds_;
    double grid_ = 0;
    double total_ = 0;
};

/// Times the calling thread's work. Each call charges the time since the one before. With no meter, it does nothing.
class Laps {
public:
    explicit Laps(Meter* meter) : meter_(meter) {
        if (meter_ != nullptr)
            lap();
    }

    /// Evenly, to the lanes of a tile of that tiling.
    void charge(const Tiling& tiling, const Tile& tile) {
        if (meter_ != nullptr && tiling.receivers().data() == meter_->receivers_.data())
            chargeLanes(tile);
    }
    void charge(std::size_t receiver);
    void chargeGrid();

private:
    double lap();
    void chargeLanes(const Tile& tile);

    Meter* meter_;
    double last_ = 0;
};

} // namespace q3kiln
