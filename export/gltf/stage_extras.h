#pragma once

#include "export/scene/scene.h"

#include <nlohmann/json_fwd.hpp>

#include <functional>

// A whole shader as JSON, as docs/shaders.md lays it out.

namespace q3kiln {

/// From one of Scene::images to a texture of it.
using StageTexture = std::function<int(int image, bool clamp, bool nearest)>;

/// The material must have stages.
nlohmann::json scriptEntry(const Scene& scene, const SceneMaterial& material, const StageTexture& texture);

/// The scene must have a sky with clouds.
nlohmann::json skyScriptEntry(const Scene& scene, const StageTexture& texture);

} // namespace q3kiln
