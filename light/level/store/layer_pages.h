#pragma once

#include "bsp/level/baked_layers.h"
#include "light/baker/atlas/page_packing.h"
#include "light/baker/layers/shadow_map.h"
#include "light/level/store/encoded.h"

namespace q3kiln {

/// The separate layers that take rays of their own, and the probes. Each is empty unless it is asked for.
struct TracedLayers {
    std::vector<Vec3> openness; ///< see traceOpenness
    std::vector<ShadowMap> shadows;
    std::vector<ProbeSet> probeSets;
};

/// Draws the layers that the options ask for, on pages like those of the whole light.
BakedLayers drawLayers(const TracedLayers& traced, const PagePacking& packing, const Encoded& encoded,
                       const StoreJob& job);

} // namespace q3kiln
