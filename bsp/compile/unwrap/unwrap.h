#pragma once

#include "bsp/compile/unwrap/flat_mesh.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/core/diagnostics.h"

namespace q3kiln {

/// Cuts triangles into charts that lie flat without overlap, and gives each corner its place, in the units of the
/// positions. Each chart is turned to fill a small box, which starts at zero and is no taller than it is wide.
///
/// With Charting::Method::Keep, the islands of the corners' own UVs keep their shapes and relative sizes. Everywhere
/// else, no length changes by more than the factor `charting.stretch`. A large mesh shows its progress
/// in `diagnostics`.
std::vector<ChartPoint> unwrap(const std::vector<UnwrapCorner>& corners, const Charting& charting,
                               Diagnostics* diagnostics = nullptr);

} // namespace q3kiln
