#pragma once

#include "bsp/level/mesh.h"
#include "export/scene/scene.h"

namespace q3kiln {

/// Appends what the material's stages need of each vertex of `mesh`, which was made from `surface`. The vertices of
/// sprites get the normals of their quads.
void appendStageAttributes(Mesh& mesh, const Surface& surface, const SceneMaterial& material, const Scene& scene,
                           ScenePrimitive& primitive);

} // namespace q3kiln
