#pragma once

#include "export/scene/scene.h"

namespace q3kiln::godot {

/// What one MeshInstance3D shows. Godot gives it one slice of the lightmap, and culls it and picks its lamps as a
/// whole.
struct MeshPart {
    int tile = -1;
    std::string suffix; ///< for its name. It says which tile and place, so the other parts do not change it
    std::vector<ScenePrimitive> primitives;
};

/// Splits a mesh by its tiles and, with `inBlocks`, by place.
std::vector<MeshPart> partsOf(const SceneMesh& mesh, const Scene& scene, bool inBlocks);

/// An ArrayMesh, with no materials. Lightmap UVs are multiplied by `uvScale`, and `tile` is added to U. So one
/// material serves all tiles.
std::string encodeMesh(const std::vector<ScenePrimitive>& primitives, const Vec2& uvScale = Vec2(1), int tile = 0);

} // namespace q3kiln::godot
