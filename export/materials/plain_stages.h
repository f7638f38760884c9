#pragma once

#include "export/scene/scene.h"

namespace q3kiln {

/// Whether the game shows just what the material's likeness does: one still image, times light, plus glow.
bool hasPlainStages(const SceneMaterial& material, float identity);

} // namespace q3kiln
