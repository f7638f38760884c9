#pragma once

#include "light/level/store/layer_pages.h"
#include "light/level/store/lit_surfaces.h"
#include "q3kiln/light/light.h"

namespace q3kiln {

// The steps that bakeLight and Baker share, in their order.

/// Moves a _skybox's scenery into its room, and settles the size of the grid.
void poseForLighting(Level& level, const LightOptions& options, Diagnostics& diagnostics);

Layout layOutLevel(const LevelScene& described, const LightOptions& options, Diagnostics& diagnostics);

/// Warns if the level will be black, or if it has no lightmap for the layers that are asked for.
void warnOfEmptyBake(const Sources& sources, const LightLimits& limits, const Layout& layout, bool wantsShadowMaps,
                     const LightOptions& options, Diagnostics& diagnostics);

struct StoredSurfaces {
    Pages pages;
    BakedLayers layers;
    std::vector<LitSurface> surfaces;
    std::size_t coveredTexels = 0;
};

/// Gives packPages of the images.
using PagePacker = std::function<const PagePacking&(std::vector<ChartImage> images)>;

StoredSurfaces storeSurfaces(const TracedLayers& layers, const PagePacker& pack, const StoreJob& job);

/// Puts the light into the level, and undoes poseForLighting. Without `grid`, it keeps its own.
/// The job's rays and times must have been collected from its team.
Baked finishLevel(Level level, StoredSurfaces stored, std::optional<std::vector<GridPoint>> grid,
                  std::shared_ptr<const LevelLights> lights, const Assets& assets, const LevelScene& described,
                  const Layout& layout, DebugLight debug, const BakeJob& job);

} // namespace q3kiln
