#pragma once

#include "bsp/compile/solid.h"
#include "bsp/compile/tree.h"

namespace q3kiln {

/// Cuts each Side::visible down to the convex hull of its parts that face an open leaf.
void keepFacesOnOpenSpace(std::vector<Solid>& solids, const Tree& tree, const std::vector<bool>& open);

/// Empties Side::visible of each drawn face that another solid wholly covers.
void dropCoveredFaces(std::vector<Solid>& solids);

} // namespace q3kiln
