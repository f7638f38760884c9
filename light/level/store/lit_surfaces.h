#pragma once

#include "light/level/store/pages.h"

namespace q3kiln {

/// What one surface of the level becomes once it is lit.
struct LitSurface {
    /// One for each set of pages that its charts landed on.
    std::vector<Surface> parts;
    /// The corners that cutting added, in the coordinates of its model.
    std::vector<Vec3> newPoints;
    bool mayBeSplit = true;
};

/// Each of the level's surfaces, with its lightmap coordinates and its vertex colours.
std::vector<LitSurface> litSurfaces(const PagePlan& plan, const PagePacking& packing, const Encoded& encoded,
                                    const StoreJob& job);

/// Puts the lit surfaces in place of the level's. Triangles with a new point on an edge are split there, so that no
/// crack opens, and a surface that has grown past the engine's limits is divided. Returns, for each old surface and
/// for their end, the index of its first part.
std::vector<int> replaceSurfaces(Level& level, std::vector<LitSurface> lit);

} // namespace q3kiln
