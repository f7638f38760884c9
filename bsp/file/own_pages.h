#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"

namespace q3kiln {

/// For each of the level's shaders, the size that its q3map_lightmapSize asks for, if that is not the level's own.
/// Empty if none asks.
using OwnPageSizes = std::vector<std::optional<IVec2>>;
OwnPageSizes ownPageSizes(const Level& level, const Assets& assets);

struct OwnPages {
    std::vector<Image> pages;
    std::vector<int> pageOf; ///< for each surface; kNoLightmap if it stays where it was
};

/// Copies the light of those shaders' surfaces to pages of their sizes, and points their lightmap coordinates there. A
/// surface with styled light, or one that does not fit, stays.
OwnPages moveToOwnPages(Level& level, const OwnPageSizes& sizes);

} // namespace q3kiln
