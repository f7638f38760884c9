#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"

namespace q3kiln {

/// For each surface, whether it is the scenery of a _skybox, which shows through the sky. No BSP marks those: they are
/// the surfaces that a leaf lists although they lie far from it.
std::vector<bool> scenerySurfaces(const Level& level, const Assets& assets);

} // namespace q3kiln
