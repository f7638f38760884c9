#pragma once

#include "export/godot/light_curve.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/core/harmonics.h"
#include "q3kiln/export/options.h"

namespace q3kiln::godot {

/// LightmapGIData's probe_data, in the level's space. Godot walks the tree to a tetrahedron, and mixes its corners.
struct Probes {
    struct Node {
        Vec3 normal{0};
        float distance = 0;
        /// A later node, or -(t + 1) for tetrahedron t.
        std::int32_t over = 0;
        std::int32_t under = 0;
    };
    std::vector<Vec3> points;
    std::vector<Harmonics> light; ///< for each point
    std::vector<std::int32_t> tetrahedra;
    std::vector<Node> tree;
    Bounds bounds;
};

/// From the lightgrid. Where a wall runs through a cell, each side has corners of its own, which take their light only
/// from points that can be seen from it. Empty if the level has no grid.
Probes probesOf(const Level& level, const ExportOptions& options, const LightCurve& curve);

/// A resource that has them as its metadata "probe_data".
std::string encodeProbes(const Probes& probes);

} // namespace q3kiln::godot
