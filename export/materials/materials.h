#pragma once

#include "bsp/shading/resolved_shader.h"
#include "export/light/atlas.h"
#include "export/scene/scene.h"
#include "export/scene/surfaces.h"

#include <vector>

namespace q3kiln {

struct Materials {
    /// One for each shader and lightmap tile, the lack of a lightmap counting as a tile. They have no images yet.
    std::vector<SceneMaterial> materials;
    std::vector<int> ofSurface;
};

/// `level` still has its styles.
Materials chooseMaterials(const Level& level, const std::vector<DrawnSurface>& surfaces, const Atlas& atlas,
                          const Assets& assets, const ExportOptions& options);

} // namespace q3kiln
