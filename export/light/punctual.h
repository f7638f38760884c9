#pragma once

#include "bsp/lights/level_lights.h"
#include "export/scene/conventions.h"
#include "export/scene/scene.h"

namespace q3kiln {

/// Adds a node with a glTF light for each point light and sun: under the node of its entity, or else under the root.
void addPunctualLights(Scene& scene, const LevelLights& lights, EngineNames& names, Diagnostics& diagnostics);

} // namespace q3kiln
