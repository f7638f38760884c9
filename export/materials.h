#pragma once

#include "q3kiln/export/atlas.h"
#include "q3kiln/export/scene.h"
#include "q3kiln/export/surfaces.h"

#include <vector>

namespace q3kiln {

struct Materials {
    /// One for each shader and lightmap tile, the lack of a lightmap counting as a tile. `lightImage` is the tile's
    /// index. `baseImage` and `lightGain` are not set.
    std::vector<SceneMaterial> materials;
    std::vector<Appearance> appearances; ///< one for each material
    std::vector<int> ofSurface;
};

Materials chooseMaterials(const Level& level, const std::vector<DrawnSurface>& surfaces, const Atlas& atlas,
                          const Assets& assets, const std::string& namePattern);

} // namespace q3kiln
