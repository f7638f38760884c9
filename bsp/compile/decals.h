#pragma once

#include "bsp/compile/parts.h"

namespace q3kiln {

/// Adds the decals of a _decal entity, one for each patch. Warns if it has no patch or no target.
void addDecals(const MapEntity& entity, const Map& map, const Assets& assets, const CompileOptions& options,
               Diagnostics& diagnostics, std::vector<Decal>& decals);

/// Adds a surface wherever a decal falls on one of `surfaces`. Its alpha fades from the patch to the target.
void projectDecals(const std::vector<Decal>& decals, const CompileOptions& options,
                   std::vector<DraftSurface>& surfaces);

} // namespace q3kiln
