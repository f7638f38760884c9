#pragma once

#include "export/materials/materials.h"

#include <string>
#include <vector>

namespace q3kiln {

/// Adds the base and glow images of `shaders` as files in `folder`, each once, and gives them to the scene's
/// materials. Warns of those that are missing or damaged.
void addBaseTextures(Scene& scene, const std::vector<shading::ResolvedShader>& shaders, const std::string& folder,
                     const Assets& assets, Diagnostics& diagnostics);

} // namespace q3kiln
