#pragma once

#include "q3kiln/light/bake_scene.h"

namespace q3kiln {

/// Lists these solids, which the level's tree knows nothing of, in the cells that they touch, and divides the cells
/// that they crowd. There must be a split.
void listEntitySolids(const std::vector<int>& solids, Interior& interior);

} // namespace q3kiln
