#pragma once

#include "export/geometry/primitives.h"
#include "export/scene/conventions.h"

namespace q3kiln {

/// Adds the root, the world, the editor layers and groups and the entities, with their meshes. Sets Scene::camera.
void addNodes(Scene& scene, const Level& level, Primitives primitives, EngineNames& names);

} // namespace q3kiln
