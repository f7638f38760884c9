#pragma once

#include "export/scene/scene.h"

// Godot's shaders around the code of export/shaders/stage_code.h.

namespace q3kiln::godot {

/// The baked look is its emission, and its albedo takes the game's lamps. The material must have stages.
std::string surfaceShader(const Scene& scene, const SceneMaterial& material);

/// For the surfaces that show the sky. With `atInfinity`, they hide nothing. The scene must have a sky.
std::string skyShader(const Scene& scene, bool atInfinity);

} // namespace q3kiln::godot
