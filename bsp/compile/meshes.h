#pragma once

#include "bsp/compile/parts.h"

namespace q3kiln {

/// Adds triangles of any number as surfaces that the engine can draw. A patch or foliage is added as it is.
void addWithinLimits(DraftSurface draft, const CompileOptions& options, std::vector<DraftSurface>& surfaces);

} // namespace q3kiln
