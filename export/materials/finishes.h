#pragma once

#include "export/materials/materials.h"

namespace q3kiln {

/// Gives the scene's materials the finishes of the scene's materials, and adds their images as files in `folder`,
/// packed as glTF wants them.
void addFinishes(Scene& scene, const std::string& folder, const Assets& assets, Diagnostics& diagnostics);

} // namespace q3kiln
