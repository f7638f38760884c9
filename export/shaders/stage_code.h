#pragma once

#include "export/scene/scene.h"

// The one translation from stages to shader code. three.js and Godot each wrap the same text, as docs/shaders.md says.

namespace q3kiln {

struct StageCode {
    std::string head;     ///< declarations for both stages of the program; q3Over is among them
    std::string vertex;   ///< statements
    std::string fragment; ///< statements, which declare and fill q3Surface
    shading::Blending blending;
    bool moves = false; ///< whether it changes with time
};

/// Whether the code of a material reads that attribute.
bool needsAttribute(const SceneMaterial& material, StageAttribute attribute);

/// The material must have stages.
StageCode materialCode(const Scene& scene, const SceneMaterial& material);

/// The scene must have a sky with clouds. The code has no vertex statements.
StageCode skyCode(const Scene& scene);

} // namespace q3kiln
