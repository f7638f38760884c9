#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/bsp/map/map.h"
#include "q3kiln/bsp/portal_graph.h"
#include "q3kiln/core/diagnostics.h"

#include <memory>
#include <vector>

namespace q3kiln {

class UnwrapMemory;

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
    /// Leave the misc_models in the entity lump.
    bool keepModels = false;
    bool flares = false;
    /// Draw every patch as triangles. The patch stays, unseen, to collide with.
    bool patchesAsTriangles = false;
    /// Those triangles stray from the curve by at most a quarter of this.
    float patchStep = 8;
    /// How thick the brush behind each triangle of a solid model is.
    float clipDepth = 2;
    int mostVertices = 64; ///< in a surface that may be lightmapped
    int indexLimit = 6000; ///< every surface has fewer
    /// Name each image of a sky box in a surface of its own.
    bool skyImageSurfaces = false;

    enum class Detail { Keep, Drop, Structural };
    Detail detail = Detail::Keep;
    // What is false is left out of the level.
    bool liquids = true;
    bool fog = true;
    bool patches = true;
    bool hints = true;

    /// For the outlines of cel shading, where no _celshader names one. Without "textures/".
    std::string celShader;
    /// For `watch`, which compiles one map again and again. It changes no result.
    std::shared_ptr<UnwrapMemory> unwrapMemory;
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

/// `level` with the entities and lights of `map`, and all else as it was. Throws Error if the map's brush entities are
/// not those that the level was compiled with.
Level updateEntities(Level level, const Map& map, const Assets& assets, const CompileOptions& options,
                     Diagnostics& diagnostics);

} // namespace q3kiln
