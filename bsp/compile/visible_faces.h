#pragma once

#include "bsp/compile/cells.h"
#include "bsp/compile/solid.h"

namespace q3kiln {

/// Cuts each Side::visible down to the convex hull of its parts that face an open leaf.
void keepFacesOnOpenSpace(std::vector<Solid>& solids, const Cells& cells, const std::vector<bool>& open);

/// Empties Side::visible of each drawn face that another solid wholly covers.
void dropCoveredFaces(std::vector<Solid>& solids);

} // namespace q3kiln
