#pragma once

#include "light/baker/rays/lanes.h"
#include "light/baker/rays/quads.h"

namespace q3kiln {

/// A hierarchy of boxes with a child in each lane, so that one vector test covers them all. A child is a node or a
/// single quad. Large quads lie near the root, where they stop rays early.
struct QuadTree {
    /// No path from the root has more nodes.
    static constexpr int kMostLevels = 16;

    struct alignas(64) Node {
        /// For each axis the least coordinates, and for each the greatest.
        std::array<Lanes<float>, 3> low{};
        std::array<Lanes<float>, 3> high{};
        Lanes<int> children{}; ///< a node's number, or four times a quad's plus its axis
        LaneMask quads = 0;
        LaneMask nodes = 0;
    };

    std::vector<Node> nodes; ///< the root first, unless there is no quad
    std::vector<Quad> shapes;
    std::vector<QuadParts> parts;
};

/// The same on any number of threads.
QuadTree quadTreeOf(std::span<const Triangle> triangles);

} // namespace q3kiln
