#include "light/baker/solve/harmonics.h"

namespace q3kiln {

Lanes<Harmonics> harmonicsOf(const std::vector<std::vector<Arrival>>& styles) {
    // The clamped cosine's share of each band, over pi (Ramamoorthi and Hanrahan, 2001).
    constexpr std::array<float, 9> kCosine{1, 2.0F / 3, 2.0F / 3, 2.0F / 3, 0.25F, 0.25F, 0.25F, 0.25F, 0.25F};
    std::array<LaneVectors, 9> sums;
    std::array<Lanes<float>, 9> terms{};
    for (const std::vector<Arrival>& arrivals : styles) {
        for (const Arrival& arrival : arrivals) {
            for (int lane = 0; lane < kLanes; ++lane) {
                const std::array<float, 9> ofLane = harmonicsOf(arrival.direction[lane]);
                for (std::size_t term = 0; term < terms.size(); ++term)
                    terms[term][lane] = ofLane[term];
            }
            for (std::size_t term = 0; term < terms.size(); ++term)
                for (int lane = 0; lane < kLanes; ++lane)
                    sums[term].set(lane, sums[term][lane] + arrival.colour[lane] * terms[term][lane]);
        }
    }
    Lanes<Harmonics> light{};
    for (int lane = 0; lane < kLanes; ++lane)
        for (std::size_t term = 0; term < sums.size(); ++term)
            light[lane][term] = sums[term][lane] * (kCosine[term] * std::numbers::pi_v<float>);
    return light;
}

} // namespace q3kiln
