#pragma once

#include "light/baker/charts/layout.h"

namespace q3kiln {

/// Projects each model that borrows its light onto the charts behind it. One with nothing behind it costs a warning.
std::vector<BorrowedTriangle> borrowLight(const Layout& layout, const TracedScene& scene, Diagnostics& diagnostics);

} // namespace q3kiln
