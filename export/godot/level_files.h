#pragma once

#include "export/scene/scene.h"
#include "q3kiln/core/files.h"

namespace q3kiln::godot {

/// The scene that a Godot game uses, beside `gltf`, and all that it is made of. It reads the project around `gltf`, and
/// leaves out the files that are the user's. `scene` was made of `level`, for Engine::Godot.
std::vector<OutputFile> levelFiles(const Scene& scene, const Level& level, const Assets& assets,
                                   const std::filesystem::path& gltf, Diagnostics& diagnostics);

} // namespace q3kiln::godot
