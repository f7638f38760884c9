#pragma once

#include "light/baker/scene/traced_scene.h"
#include "q3kiln/light/light_options.h"

namespace q3kiln {

/// Throws Error, with the sample size that would fit, if the bake clearly needs more than `limit` bytes.
void checkMemory(const TracedScene& scene, const LightOptions& options, double limit);

} // namespace q3kiln
