#pragma once

#include "export/conventions.h"
#include "export/geometry/primitives.h"

namespace q3kiln {

/// Adds the root, the world, the layers and groups and the entities, with their meshes, and sets Scene::camera.
void addNodes(Scene& scene, const Level& level, Primitives primitives, EngineNames& names);

} // namespace q3kiln
