#pragma once

#include "q3kiln/bsp/level.h"

namespace q3kiln {

struct MinimapOptions {
    int size = 512;
    int samples = 1;   ///< at least this many for each pixel
    float sharpen = 1; ///< 0 or less: not at all
    float border = 0;  ///< the share of each side that is left empty
    bool keepAspect = true;
    std::optional<Bounds> box; ///< by default the world's
    float boost = 1;
    float brightness = 0;
    float contrast = 1;
    bool autoLevel = false;
};

struct Minimap {
    BasicImage<std::uint8_t> thickness; ///< north is up
    Bounds box;                         ///< what it covers, the border too
};

/// The level from above, as an X-ray: each pixel is brighter the more of the box's height is solid there. Patches,
/// clips and sky do not count.
Minimap drawMinimap(const Level& level, const MinimapOptions& options);

} // namespace q3kiln
