#pragma once

#include "export/scene/conventions.h"
#include "export/scene/scene.h"

#include <vector>

namespace q3kiln {

/// Moves the light of the lightmap `tiles` into the vertices and makes every material unlit, so that any viewer shows
/// texture x light. Adds a camera, and the sky as a mesh.
void turnIntoPreview(Scene& scene, const std::vector<Image>& tiles, EngineNames& names);

} // namespace q3kiln
