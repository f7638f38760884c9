#pragma once

#include "export/scene/conventions.h"
#include "export/scene/scene.h"
#include "q3kiln/bsp/level.h"

namespace q3kiln {

/// Gives the node of each light entity a child that carries its light, and the root one for each sun of the sky.
void addPunctualLights(Scene& scene, const Level& level, const Assets& assets, EngineNames& names,
                       Diagnostics& diagnostics);

} // namespace q3kiln
