#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/bsp/map/map.h"
#include "q3kiln/bsp/portal_graph.h"
#include "q3kiln/core/diagnostics.h"

#include <vector>

namespace q3kiln {

struct CompileOptions {
    bool mergeSurfaces = true;
    float sampleSize = 16;
    float minSampleSize = 1;
    /// Leave the lights in the entity lump.
    bool keepLights = false;
    bool repairTJunctions = true;
    /// Cut faces as their shaders' tessSize asks.
    bool subdivide = true;
    /// The smoothing angle in degrees where neither shader nor entity gives one.
    float shadeAngle = 0;
};

struct Compiled {
    Level level;
    /// From the outside to the entity that it reaches. Empty if the map is sealed, or has no entity in open space.
    std::vector<DVec3> leakPath;
    /// Between the clusters of `level`.
    PortalGraph portals;
};

/// Makes an unlit level with no vis. A leak is a warning. Throws Error if there is nothing to compile.
Compiled compileMap(const Map& map, const Assets& assets, const CompileOptions& options, Diagnostics& diagnostics);

} // namespace q3kiln
