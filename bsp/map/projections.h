#pragma once

#include "q3kiln/bsp/map/map.h"

namespace q3kiln {

/// Valve 220: the axes as written. A scale of 0 means 1.
TextureProjection valveProjection(const DVec3& u, const DVec3& v, const DVec2& offset, const DVec2& scale);

/// Quake's: the two world axes most nearly in the face, turned by `degrees`.
TextureProjection classicProjection(const DVec3& normal, const DVec2& offset, double degrees, const DVec2& scale);

/// Brush primitives: the rows of a 2 x 3 matrix, which acts on coordinates in the face's own plane.
TextureProjection primitiveProjection(const DVec3& normal, const DVec3& sRow, const DVec3& tRow);

} // namespace q3kiln
