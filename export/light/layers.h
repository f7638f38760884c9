#pragma once

#include "export/light/lightmaps.h"

namespace q3kiln {

/// Adds the separate layers and the probes that the level was lit with, after the whole light.
void addBakedLayers(Scene& scene, const Atlas& atlas, const UdimSet& udim, const Level& level,
                    Diagnostics& diagnostics);

} // namespace q3kiln
