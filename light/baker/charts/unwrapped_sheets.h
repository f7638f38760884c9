#pragma once

#include "light/baker/charts/layout.h"

namespace q3kiln {

/// Adds a sheet for each chart of the Unwrapped meshes. Those of an instance become a block if its model has other
/// instances, with room for `padding` texels around each.
void addUnwrappedSheets(const TracedScene& scene, int maxSide, int padding, std::vector<Sheet>& sheets,
                        Diagnostics& diagnostics);

} // namespace q3kiln
