#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/map/map.h"

namespace q3kiln {

/// Gives each face the shader that means what its Quake 2 contents, flags and value do. A face without them takes its
/// WAL's.
void applyFaceFlags(Map& map, const Assets& assets);

} // namespace q3kiln
