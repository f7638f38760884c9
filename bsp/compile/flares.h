#pragma once

#include "bsp/compile/parts.h"

namespace q3kiln {

/// A flare in front of each face, patch and mesh whose shader has q3map_flare.
std::vector<DraftSurface> surfaceFlares(const ModelParts& model, const Assets& assets);

/// A flare at each light with _flare or _flareshader.
std::vector<DraftSurface> lightFlares(const Map& map, const Assets& assets);

} // namespace q3kiln
