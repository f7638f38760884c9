#pragma once

#include "bsp/level/baked_layers.h"
#include "export/light/lightmaps.h"

namespace q3kiln {

/// Adds the separate layers and the probes, after the whole light.
void addBakedLayers(Scene& scene, const Atlas& atlas, const UdimSet& udim, const BakedLayers& baked);

} // namespace q3kiln
