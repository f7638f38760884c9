#pragma once

#include "export/scene/export_memory.h"

namespace q3kiln {

/// Welds equal vertices, drops unused ones, and orders triangles and vertices for a GPU's caches.
void optimiseMeshes(std::vector<SceneMesh>& meshes, ExportMemory* memory = nullptr);

} // namespace q3kiln
