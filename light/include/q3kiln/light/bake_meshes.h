#pragma once

#include "q3kiln/core/harmonics.h"
#include "q3kiln/core/lights.h"
#include "q3kiln/light/bake_options.h"
#include "q3kiln/light/bake_scene.h"

// The baker on its own: meshes and lights in, float light out, with no map and no BSP.

namespace q3kiln {

/// Where light is wanted, beyond what each mesh's Sampling says.
struct BakePlaces {
    int pageSize = 1024;
    int chartPadding = 1; ///< texels around each chart that repeat its border
    std::vector<Vec3> probes;
};

/// A triangle of a mesh, or a part of one that a chart's border has cut off, and where its light is.
struct LitTriangle {
    int triangle = 0;
    std::array<Vec3, 3> weights{}; ///< for each corner, those of the whole triangle's corners
    int page = 0;
    std::array<Vec2, 3> uv{}; ///< from 0 to 1, with (0, 0) at the page's first pixel
};

struct LitMesh {
    std::vector<LitTriangle> triangles;
    /// For each vertex of a mesh that has no luxels. A vertex that is buried, or in no triangle, is black.
    std::vector<Vec3> vertexLight;
};

/// Light in the levels that the sources were given in, with every style switched on. Nothing is clamped or rounded.
struct MeshLighting {
    std::vector<FloatImage> lightmaps;
    std::vector<LitMesh> meshes;
    std::vector<Harmonics> probes;
};

/// Throws Error if an index is out of range, a position is not finite, or the charts would pass the baker's limits.
MeshLighting bakeMeshes(BakeScene scene, const Lights& lights, const BakePlaces& places, const BakeOptions& options,
                        Diagnostics& diagnostics);

} // namespace q3kiln
