#pragma once

#include "light/baker/charts/polygon.h"
#include "light/baker/scene/traced_scene.h"

#include <vector>

namespace q3kiln {

/// A point at which light is worked out: a luxel, a vertex or a point in the open.
struct Receiver {
    Vec3 position{0}; ///< in open air, a little off its surface
    Vec3 normal{0};   ///< zero for a point in the open, which faces every way
    Vec2 st{0};
    int mesh = -1;
    float size = 0; ///< the width of the square that it stands for; 0 for a point
    int cluster = -1;
};

/// The position, normal and texture coordinates of the point of a triangle that has these corner weights.
Receiver receiverOn(const BakeMesh& mesh, int triangle, const Vec3& weights, const Vec3& faceNormal);

/// Gives each receiver its cluster, if the clusters say who sees whom.
void findClusters(std::vector<Receiver>& receivers, const Solids& solids);

/// A part of a sheet's triangle that is in open air.
struct Fragment {
    int source = 0; ///< into Sheet::triangles
    Polygon polygon;
};

/// What is left of a sheet when the parts that solids bury are cut away.
std::vector<Fragment> openFragments(const Sheet& sheet, const TracedScene& scene);

/// Where a lattice point is sampled.
struct Sample {
    int source = -1; ///< -1 if no open part of the surface reads this lattice point
    Vec2 uv{0};
    Receiver receiver;
};

struct SampleGrid {
    LatticeBox box;
    std::vector<Sample> samples;
    const Sheet* sheet = nullptr;
};

/// Gives each lattice point that a bilinear lookup on the fragments can read the nearest point of those fragments.
SampleGrid placeSamples(const Sheet& sheet, const std::vector<Fragment>& fragments, const LatticeBox& box,
                        const TracedScene& scene);

/// Two neighbouring samples with something opaque between them, and what each meets first.
struct Barrier {
    std::size_t from = 0;
    std::size_t to = 0; ///< the next along u or v
    Hit nearFrom;
    Hit nearTo;
};

/// Finds the barriers between neighbours. First, samples that lie behind another mesh are brought out in front.
std::vector<Barrier> findBarriers(SampleGrid& grid, const TracedScene& scene);

} // namespace q3kiln
