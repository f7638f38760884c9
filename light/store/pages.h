#pragma once

#include "q3kiln/light/store/encoded.h"
#include "q3kiln/light/store/packing.h"

namespace q3kiln {

struct Pages {
    std::vector<Image> lightmaps;
    std::vector<Image> deluxemaps;
    std::vector<FloatImage> unclamped;
    /// For each chart and each of its layers, where its first texel is. Empty for a chart that was left out.
    std::vector<std::vector<Placement>> placements;
};

/// Packs and draws the charts that are `wanted`. No texel is left empty.
Pages makePages(const Layout& layout, const Solution& solution, const Encoded& encoded, const std::vector<bool>& wanted,
                const BakeJob& job);

} // namespace q3kiln
