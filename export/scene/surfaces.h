#pragma once

#include "bsp/level/mesh.h"
#include "q3kiln/export/export.h"

#include <vector>

namespace q3kiln {

/// A surface that goes into the scene, still in the level's own space.
struct DrawnSurface {
    int model = 0;
    int group = -1; ///< of the world's surfaces only
    int shader = 0;
    int page = kNoLightmap;
    /// At least one triangle, none with a repeated corner. Normals have unit length.
    Mesh mesh;
    int surface = 0; ///< which of the level's it is
    bool scenery = false;
};

/// What the game would draw, model by model, less the sky and ExportOptions::dropTextures.
std::vector<DrawnSurface> drawnSurfaces(const Level& level, const Assets& assets, const ExportOptions& options,
                                        Diagnostics& diagnostics);

bool isDropped(const std::string& shader, const ExportOptions& options);

/// The sky shaders that surfaces use, the one with the most area first.
std::vector<const Shader*> skiesOf(const Level& level, const Assets& assets);

/// The corners of the triangles of the world's sky surfaces, in glTF's space.
std::vector<Vec3> skyTrianglesOf(const Level& level, const Assets& assets, const ExportOptions& options);

bool isTrigger(const Entity& entity);

/// Whether the level has been lit. Compilers leave every vertex white or black until then.
bool hasLight(const Level& level);

} // namespace q3kiln
