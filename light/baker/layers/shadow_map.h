#pragma once

#include "light/baker/charts/layout.h"
#include "light/baker/layers/shadow_edges.h"

namespace q3kiln {

/// A shadow map tells distances up to this many luxels.
constexpr int kShadowRange = 4;

struct ShadowMap {
    ShadowLight light;
    /// For each texel of each chart, 127.5 (1 + d / kShadowRange), where d is the distance to the edge, negative in the
    /// shadow. Empty for a chart that is wholly buried.
    std::vector<std::vector<std::uint8_t>> charts;
};

/// Signed distances to the edges of each light's shadows (Green, "Improved Alpha-Tested Magnification for Vector
/// Textures and Special Effects", 2007). Only the team's leader gets them whole.
std::vector<ShadowMap> traceShadowMaps(const std::vector<ShadowLight>& lights, const Layout& layout,
                                       const BakeJob& job);

} // namespace q3kiln
