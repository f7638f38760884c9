#include "light/baker/work/meter.h"

#include <atomic>
#include <bit>
#include <chrono>
#include <utility>

namespace q3kiln {
namespace {

/// Where it can, it leaves out the time for which other programs had the core.
double threadSeconds() {
#ifdef _WIN32
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
#else
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
#endif
}

} // namespace

void Meter::collect(Team& team) {
    total = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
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

double Laps::lap() {
    const double now = threadSeconds();
    return now - std::exchange(last_, now);
}

void Laps::charge(const Tile& tile) {
    if (meter_ == nullptr)
        return;
    const double seconds = lap();
    if (tile.facing == Facing::EveryWay) {
        std::atomic_ref(meter_->volume) += seconds;
        return;
    }
    const auto each = static_cast<float>(seconds / std::popcount(tile.active));
    forLanes(tile.active, [&](int lane) { std::atomic_ref(meter_->receivers[tile.receiver[lane]]) += each; });
}

void Laps::charge(std::size_t receiver) {
    if (meter_ != nullptr)
        std::atomic_ref(meter_->receivers[receiver]) += static_cast<float>(lap());
}

} // namespace q3kiln
