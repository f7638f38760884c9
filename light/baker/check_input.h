#pragma once

#include "q3kiln/light/bake_meshes.h"

namespace q3kiln {

/// Throws Error for what would make a bake read out of range or never end.
void checkBakeInput(const BakeScene& scene, const Lights& lights, const BakePlaces& places, const BakeOptions& options);

} // namespace q3kiln
