#pragma once

#include "light/store/pages.h"

namespace q3kiln {

/// What one surface of the level becomes once it is lit.
struct LitSurface {
    /// One for each set of pages that its charts landed on.
    std::vector<Surface> parts;
    /// The corners that cutting added, in the coordinates of its model.
    std::vector<Vec3> newPoints;
    bool mayBeSplit = true;
};

/// The surface with its lightmap coordinates and vertex colours. Without `pages`, it gets the colours alone.
LitSurface litSurface(int number, const Layout& layout, const ChartIndex& index, const Encoded& encoded,
                      const Pages* pages, const BakeJob& job);

/// The surface as it is before it is lit: no lightmap, and no light in its styled layers.
Surface withoutLight(Surface surface);

/// Puts the lit surfaces in place of the level's. Triangles with a new point on an edge are split there, so that no
/// crack opens, and a surface that has grown past the engine's limits is divided. Returns, for each old surface and
/// for their end, the index of its first part.
std::vector<int> replaceSurfaces(Level& level, std::vector<LitSurface> lit);

} // namespace q3kiln
