#pragma once

#include "q3kiln/core/winding.h"

namespace q3kiln {

/// The hull of points on a plane, counter-clockwise about `normal`, without corners that turn by next to nothing.
/// Empty if it has no area.
Winding convexHull(Winding points, const DVec3& normal);

} // namespace q3kiln
