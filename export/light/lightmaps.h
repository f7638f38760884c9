#pragma once

#include "export/light/atlas.h"
#include "export/light/udim.h"
#include "export/scene/scene.h"
#include "export/scene/surfaces.h"
#include "q3kiln/bsp/lighting.h"

#include <vector>

namespace q3kiln {

/// Places the light of `surfaces`. Throws Error if it runs past the last UDIM tile.
Atlas atlasFor(const Level& level, const std::vector<DrawnSurface>& surfaces, const UdimSet& udim,
               const ExportOptions& options, Diagnostics& diagnostics);

/// The tiles in sRGB. LightRange::Hdr gives those of Overbright, for viewers that know only MOZ_lightmap.
std::vector<Image> encodedTiles(const Atlas& atlas, const Level& level, const ExportOptions& options);

/// Adds a file to `files` for each tile, with the bytes of `encode(tile)`.
std::vector<LightmapTile> addTiles(std::vector<SceneFile>& files, const Atlas& atlas, const UdimSet& udim,
                                   const char* extension, const std::function<std::string(int)>& encode);

/// Adds the layers and their files, as the scene's first images. Only LightRange::Hdr reads `lighting`.
void addLightmaps(Scene& scene, const Atlas& atlas, const UdimSet& udim, const Level& level, const Lighting& lighting);

} // namespace q3kiln
