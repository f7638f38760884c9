#pragma once

#include "light/level/scene/level_scene.h"

namespace q3kiln {

// The steps of describeLevel.

struct DescribedSurfaces {
    std::vector<BakeMesh> meshes;
    std::vector<SurfaceFacts> facts;
};

DescribedSurfaces describeSurfaces(const Level& level, const Assets& assets, const LevelLights& lights,
                                   const LightOptions& options);

/// Gives the mesh of a patch its lattice: projected if it is nearly flat, otherwise spaced by length along its curves.
/// A patch cannot be cut, so its luxels get coarser until it has at most `maxSide` of them along a side.
void chartPatch(const Surface& patch, int maxSide, BakeMesh& mesh, SurfaceFacts& facts);

/// One for each of the level's shaders. Only the images that light will meet are read.
std::vector<BakeMaterial> describeMaterials(const Level& level, const Assets& assets,
                                            const std::vector<BakeMesh>& meshes, const LevelLights& lights,
                                            const LightOptions& options);

/// From the level's tree, its opaque brushes, detail too, and its vis.
Interior describeInterior(const Level& level, const Assets& assets, const BakeScene& scene,
                          const std::vector<SurfaceFacts>& facts);

/// The walls between open leaves and solid ones, facing the open side. They stop light where no face is drawn.
/// They lie a little inside the solid, so that a drawn face is always hit first.
/// Walls that are covered by flat surfaces for which `blocks` is true are left out.
std::vector<Triangle> solidHull(const Level& level, const std::vector<bool>& blocks);

} // namespace q3kiln
