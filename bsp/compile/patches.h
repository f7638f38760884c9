#pragma once

#include "bsp/compile/parts.h"

namespace q3kiln {

/// Adds one surface, or several if the control grid is larger than the engine takes. Throws Error if the patch reaches
/// out of the world.
void addPatch(const MapPatch& patch, const Shader& shader, const BakeSettings& bake, const Location& where,
              std::vector<DraftSurface>& surfaces);

/// The same for a patch of a terrain, whose own shader is `written`.
void addTerrainPatch(const MapPatch& patch, const Shader& written, Terrain& terrain, const Assets& assets,
                     const BakeSettings& bake, const Location& where, std::vector<DraftSurface>& surfaces);

/// How far triangles may stray from a curve, for a subdivision step in q3map2's units.
inline float patchError(float step) {
    return step / 4;
}

DraftSurface asTriangles(const DraftSurface& patch, float step);

/// Gives patches that share control points one box, so that the engine changes their detail together.
void groupPatches(std::vector<DraftSurface>& surfaces);

} // namespace q3kiln
