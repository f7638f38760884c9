#pragma once

#include "q3kiln/export/scene.h"

namespace q3kiln {

/// Welds equal vertices, drops unused ones, and orders triangles and vertices for a GPU's caches.
void optimiseMeshes(std::vector<SceneMesh>& meshes);

} // namespace q3kiln
