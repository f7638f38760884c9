#pragma once

#include "q3kiln/bsp/mesh.h"
#include "q3kiln/export/export.h"

#include <vector>

namespace q3kiln {

/// A surface that goes into the scene, still in the level's own space.
struct DrawnSurface {
    int model = 0;
    int shader = 0;
    int page = kNoLightmap;
    /// At least one triangle, none with a repeated corner. Normals have unit length.
    Mesh mesh;
};

/// What the game would draw, model by model, less the sky and ExportOptions::dropTextures.
std::vector<DrawnSurface> drawnSurfaces(const Level& level, const Assets& assets, const ExportOptions& options,
                                        Diagnostics& diagnostics);

bool isTrigger(const Entity& entity);

/// Whether the level has been lit. Compilers leave every vertex white or black until then.
bool hasLight(const Level& level);

} // namespace q3kiln
