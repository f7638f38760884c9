#pragma once

#include "q3kiln/bsp/level.h"

namespace q3kiln::bsp_file {

// Enemy Territory's foliage is stored as one mesh and then a vertex for each copy, with its place and its light. The
// record's patch size gives the number of copies, and then that of the mesh's vertices.

constexpr int kFoliageType = 5;

/// A Level's foliage as the file holds it.
Surface foldedFoliage(const Surface& foliage);

/// The reverse. The patch size must add up to the number of vertices, and the indices must name those of the mesh.
Surface unfoldedFoliage(Surface stored);

} // namespace q3kiln::bsp_file
