#pragma once

#include "light/layers/shadow_edges.h"

namespace q3kiln {

/// A shadow map tells distances up to this many luxels.
constexpr int kShadowRange = 4;

struct ShadowMap {
    ShadowLight light;
    /// For each texel of each chart, as LayerKind::PointShadow has it. Empty for a chart that is wholly buried.
    std::vector<std::vector<std::uint8_t>> charts;
};

/// Signed distances to the edges of each light's shadows (Green, "Improved Alpha-Tested Magnification for Vector
/// Textures and Special Effects", 2007). Only the team's leader gets them whole.
std::vector<ShadowMap> traceShadowMaps(const std::vector<ShadowLight>& lights, const Layout& layout,
                                       const BakeJob& job);

} // namespace q3kiln
