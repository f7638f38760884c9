#pragma once

#include "light/charts/layout.h"

namespace q3kiln {

/// Adds a sheet for each chart that the compiler unwrapped. Those of an instance become a block if its model has other
/// instances, with room for `padding` texels around each.
void addUnwrappedSheets(const BakeScene& scene, int maxSide, int padding, std::vector<Sheet>& sheets,
                        Diagnostics& diagnostics);

} // namespace q3kiln
