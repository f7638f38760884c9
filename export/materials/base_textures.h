#pragma once

#include "export/materials/materials.h"

#include <string>
#include <vector>

namespace q3kiln {

/// Adds the base and glow images of the scene's materials, and the images of their stages and of the sky's, as files
/// in `folder`, each once. Warns of those that are missing or damaged.
void addBaseTextures(Scene& scene, const std::string& folder, const Assets& assets, Diagnostics& diagnostics);

} // namespace q3kiln
