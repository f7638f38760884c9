#pragma once

#include "light/baker/charts/layout.h"

#include <vector>

namespace q3kiln {

/// One point of a seam: the luxels of the bilinear lookups on its two sides. The second side's weights are negative,
/// so the weighted sum is the step that the eye sees.
struct SeamSample {
    std::array<int, 8> receivers{};
    std::array<float, 8> weights{};
};

/// Points along the open edges at which two sheets, or the two ends of a closed chart, meet smoothly.
std::vector<SeamSample> findSeams(const Layout& layout, const TracedScene& scene);

/// The samples of seams that share luxels, with those luxels numbered from 0.
struct SeamSystem {
    struct Term {
        int unknown;
        float weight;
    };
    std::vector<int> receivers;
    std::vector<Term> terms;
    std::vector<std::size_t> rowEnds;
};

std::vector<SeamSystem> seamSystems(const std::vector<SeamSample>& seams, std::size_t receiverCount);

/// Changes the levels as little as it can to make the steps vanish, by least squares (Iwanicki, "Lighting Technology
/// of The Last of Us", 2013). Those that it changes stay between 0 and `highest`.
void stitchSeams(const std::vector<SeamSystem>& systems, std::vector<Vec3>& levels, float highest = 255);

} // namespace q3kiln
