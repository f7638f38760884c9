#include "light/solve/meter.h"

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

/// The one of those surfaces that has the triangle whose box is nearest to the point.
int nearestPart(const Level& lit, int first, int end, const Vec3& point) {
    std::pair nearest{std::numeric_limits<float>::max(), first};
    for (int part = first; part < end && end - first > 1; ++part) {
        const Surface& surface = lit.surfaces[part];
        for (std::size_t index = 0; index < surface.indices.size(); index += 3) {
            Bounds box;
            for (std::size_t corner = 0; corner < 3; ++corner)
                box.add(surface.vertices[surface.indices[index + corner]].position);
            nearest = std::min(nearest, {glm::distance(point, glm::clamp(point, box.min, box.max)), part});
        }
    }
    return nearest.second;
}

} // namespace

Meter::Meter(std::span<const Receiver> receivers, std::clock_t start)
    : receivers_(receivers), start_(start), seconds_(receivers.size()) {}

void Meter::collect(Team& team) {
    total_ = static_cast<double>(std::clock() - start_) / CLOCKS_PER_SEC;
    team.collect([] {},
                 [&](Archive& archive) {
                     archive.addEach(std::span(seconds_));
                     archive.add(grid_);
                     archive.add(total_);
                 });
}

BakeTimes Meter::times(const BakeScene& scene, const Level& lit, const std::vector<int>& firstPart) const {
    BakeTimes times{std::vector<double>(scene.surfaces().size()), std::vector<double>(lit.surfaces.size()), grid_,
                    total_};
    for (std::size_t index = 0; index < receivers_.size(); ++index) {
        const int surface = receivers_[index].surface;
        const Vec3 inModel = receivers_[index].position - scene.surfaces()[surface].offset;
        times.givenSurfaces[surface] += seconds_[index];
        if (firstPart[surface] < firstPart[surface + 1])
            times.litSurfaces[nearestPart(lit, firstPart[surface], firstPart[surface + 1], inModel)] += seconds_[index];
    }
    return times;
}

double Laps::lap() {
    const double now = threadSeconds();
    return now - std::exchange(last_, now);
}

void Laps::chargeLanes(const Tile& tile) {
    const auto each = static_cast<float>(lap() / std::popcount(tile.active));
    forLanes(tile.active, [&](int lane) { std::atomic_ref(meter_->seconds_[tile.receiver[lane]]) += each; });
}

void Laps::charge(std::size_t receiver) {
    if (meter_ != nullptr)
        std::atomic_ref(meter_->seconds_[receiver]) += static_cast<float>(lap());
}

void Laps::chargeGrid() {
    if (meter_ != nullptr)
        std::atomic_ref(meter_->grid_) += lap();
}

} // namespace q3kiln
