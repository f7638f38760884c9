#pragma once

#include "bsp/vis/outline.h"
#include "q3kiln/bsp/portal_graph.h"

#include <vector>

namespace q3kiln {

/// A sight line that clears an edge by less than this only grazes it. Well under the editor's finest grid of 1/8.
constexpr float kGraze = 0.02F;

/// Two portals whose normals agree more than this may be the two sides of a cluster too thin to measure.
constexpr float kSameFacing = 0.9F;

/// A portal, taken one way. Its `u`, `v` and `normal` are a right-handed frame, and the normal points the way out.
struct Exit {
    int to = 0;
    Vec3 normal{0};
    Vec3 origin{0};
    Vec3 u{0};
    Vec3 v{0};
    Vec2 halfSize{0}; ///< of the outline, which is centred on `origin`

    Vec3 at(const Vec2& point) const { return origin + u * point.x + v * point.y; }
    /// How far the outline can reach from `origin` along `direction`.
    float reach(const Vec3& direction) const {
        return glm::abs(glm::dot(u, direction)) * halfSize.x + glm::abs(glm::dot(v, direction)) * halfSize.y;
    }
};

/// The ways out of every cluster.
struct Exits {
    std::vector<Exit> all;
    std::vector<Outline> outlines; ///< one for each exit
    /// Cluster c has the exits from first[c] up to first[c + 1].
    std::vector<int> first;

    int clusters() const { return static_cast<int>(first.size()) - 1; }
};

Exits exitsOf(const PortalGraph& graph);

} // namespace q3kiln
