#pragma once

#include "light/baker/scene/traced_scene.h"
#include "q3kiln/light/light_options.h"

namespace q3kiln {

/// Names a sample size that would fit: in a warning if the bake may need more than `limit` bytes, and in an Error if it
/// surely does.
void checkMemory(const TracedScene& scene, const LightOptions& options, double limit, Diagnostics& diagnostics);

} // namespace q3kiln
