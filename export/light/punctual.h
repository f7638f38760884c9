#pragma once

#include "export/scene/conventions.h"
#include "export/scene/scene.h"
#include "q3kiln/core/lights.h"

namespace q3kiln {

/// Adds a node with a glTF light for each point light and sun: under the node of its entity, or else under the root.
void addPunctualLights(Scene& scene, const Lights& lights, EngineNames& names, Diagnostics& diagnostics);

} // namespace q3kiln
