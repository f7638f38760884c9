#pragma once

#include "bsp/compile/fog.h"
#include "bsp/compile/parts.h"

namespace q3kiln {

/// Corners this near each other share a point.
constexpr double kWeldReach = 0.002;

struct FacetCorner {
    int point = 0; ///< into Facets::points
    DVec3 normal{0};
    DVec2 st{0};
    Rgba8 colour{255};
    ChartPoint unwrapped;
};

/// A convex part of a drawn face.
struct Facet {
    const Shader* shader = nullptr;
    DVec3 normal{0};
    int fog = -1;
    BakeSettings bake;
    MapPlace place;
    /// Counter-clockwise. Some may lie along an edge, where another facet has a corner.
    std::vector<FacetCorner> corners;
    std::vector<int> triangles; ///< into `corners`
    bool ofMesh = false;        ///< it is part of a model or a curve, and always merges
    Smoothing smoothing;
};

/// The drawn faces of one model. Corners in one place share a point.
struct Facets {
    std::vector<DVec3> points;
    std::vector<Facet> facets;
};

/// Throws Error if tessSize would cut the visible faces into too many pieces.
void checkTessPieces(const std::vector<ModelParts>& models, const Map& map);

/// The visible faces, cut by tessSize, and by `fogs` if that is not null. They have no triangles yet.
Facets makeFacets(const std::vector<Solid>& solids, const FogVolumes* fogs, const Assets& assets,
                  const CompileOptions& options);

/// Averages the normals at each point that differ by less than their facets' smoothing angles.
void smoothNormals(Facets& facets);

/// With `repairTJunctions`, each edge first gains a corner at every point that lies along it.
void triangulate(Facets& facets, bool repairTJunctions);

/// Surfaces that keep to the limits in `options`. When merging, neighbours that look and are lit alike share one.
std::vector<DraftSurface> makeSurfaces(const Facets& facets, const CompileOptions& options);

} // namespace q3kiln
