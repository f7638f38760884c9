#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/bsp/map/map.h"
#include "q3kiln/core/diagnostics.h"

#include <vector>

namespace q3kiln {

struct CompileOptions {
    bool mergeSurfaces = true;
    float sampleSize = 16;
    float minSampleSize = 1;
    /// Leave the lights in the entity lump.
    bool keepLights = false;
};

struct Compiled {
    Level level;
    /// From the outside to the entity that it reaches. Empty if the map is sealed.
    std::vector<DVec3> leakPath;
};

/// Makes an unlit level with no vis. A leak is a warning. Throws Error if there is nothing to compile.
Compiled compileMap(const Map& map, const Assets& assets, const CompileOptions& options, Diagnostics& diagnostics);

} // namespace q3kiln
