#pragma once

#include "q3kiln/core/image.h"

#include <memory>
#include <vector>

namespace q3kiln {

struct BakedLayers;
struct LevelLights;

/// A level's light before it is clamped and rounded, in the units of lightmap bytes.
struct Lighting {
    std::vector<FloatImage> lightmaps;         ///< as Level::lightmaps
    std::shared_ptr<const LevelLights> lights; ///< those that gave it
    std::shared_ptr<const BakedLayers> layers; ///< the separate layers and the probes
};

} // namespace q3kiln
