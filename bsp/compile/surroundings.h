#pragma once

#include "bsp/compile/space.h"

namespace q3kiln {

/// Returns the shader of worldspawn's _fog, if the game takes a fog with no brush. For one that refuses that, as
/// ioquake3 does, it adds a brush around the whole world and returns null.
const Shader* addGlobalFog(ModelParts& world, const Map& map, const Assets& assets, Diagnostics& diagnostics);

/// Adds the box that worldspawn's _foghull asks for, around `world`.
void addFogHull(const DBounds& world, const Map& map, const Assets& assets, std::vector<DraftSurface>& surfaces);

/// Puts an empty surface for each image of each sky box first, so that the engine loads those images unclamped.
void addSkyImages(const Assets& assets, std::vector<DraftSurface>& surfaces);

/// Enlarges what stands in the room of the _skybox, to be seen wherever the level's sky is. If there is no such room,
/// it warns and drops the entity.
void raiseScenery(MapParts& parts, const Space& space, const Map& map, Diagnostics& diagnostics,
                  std::vector<DraftSurface>& surfaces);

} // namespace q3kiln
