#include "light/baker/work/meter.h"

#include <bit>
#include <utility>

namespace q3kiln {

void Meter::collect(Team& team) {
    total = processSeconds() - start;
    team.collect([] {},
                 [&](Archive& archive) {
                     archive.addEach(std::span(receivers));
                     archive.add(volume);
                     archive.add(total);
                 });
}

Laps::Laps(Meter* meter) : meter_(meter) {
    if (meter_ != nullptr)
        lap();
}

Laps::~Laps() {
    if (meter_ == nullptr)
        return;
    const std::scoped_lock lock(meter_->mutex);
    meter_->volume += volume_;
    for (const auto& [receiver, seconds] : receivers_)
        meter_->receivers[receiver] += seconds;
}

double Laps::lap() {
    const double now = threadSeconds();
    return now - std::exchange(last_, now);
}

void Laps::charge(const Tile& tile) {
    if (meter_ == nullptr)
        return;
    const double seconds = lap();
    if (tile.facing == Facing::EveryWay) {
        volume_ += seconds;
        return;
    }
    const auto each = static_cast<float>(seconds / std::popcount(tile.active));
    forLanes(tile.active, [&](int lane) { receivers_.emplace_back(tile.receiver[lane], each); });
}

void Laps::charge(std::size_t receiver) {
    if (meter_ != nullptr)
        receivers_.emplace_back(receiver, static_cast<float>(lap()));
}

} // namespace q3kiln
