#pragma once

#include "export/scene/scene.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/core/diagnostics.h"

namespace q3kiln {

/// Sets Scene::grid and attaches its files, if any point of the level's grid has light.
void addLightgrid(Scene& scene, const Level& level, Diagnostics& diagnostics);

} // namespace q3kiln
