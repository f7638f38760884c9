#pragma once

#include "q3kiln/core/winding.h"

#include <array>
#include <span>
#include <utility>
#include <vector>

namespace q3kiln {

/// A face this near a plane lies in it. Well under the editor's finest grid of 1/8.
constexpr double kOnPlane = 0.02;

enum class SplitterKind { Wall, Hint, AreaPortal, Antiportal };

/// A face that must end up in the plane of a node.
struct Splitter {
    Winding winding;
    DPlane plane;
    SplitterKind kind = SplitterKind::Wall;
};

struct TreeNode {
    DPlane plane;                  ///< positive, as positivePlane() has it
    std::array<int, 2> children{}; ///< front, back; c < 0 is leaf ~c
    int parent = -1;
    /// The splitters in its plane that are not walls.
    std::vector<Splitter> markers;
};

/// A binary partition of space into convex leaves. Node 0 is the root, and parents come before their children.
struct Tree {
    std::vector<TreeNode> nodes;
    int leafCount = 0;
    DBounds bounds;

    int leafAt(const DVec3& point) const;

    /// Calls `visit(leaf, part)` for the parts of a polygon below `child`. A part that lies in a node's plane goes to
    /// the side that `facing` points to, or to both if it points to neither.
    template <class Visit>
    void distribute(int child, const Winding& winding, const DVec3& facing, double epsilon, const Visit& visit) const;

    /// Calls `visit(leaf)` for each leaf that the convex hull of `points` reaches into, and perhaps for some beside it.
    template <class Visit>
    void leavesAround(int child, std::span<const DVec3> points, const Visit& visit) const;
};

/// Space is first cut at the multiples of `blockSize`, on each axis where that is above zero.
Tree buildTree(std::vector<Splitter> splitters, const DBounds& bounds, const DVec3& blockSize);

inline Winding shifted(Winding winding, const DVec3& offset) {
    for (DVec3& point : winding)
        point += offset;
    return winding;
}

/// The least and the greatest distance of `points` from `plane`.
inline std::pair<double, double> distanceRange(std::span<const DVec3> points, const DPlane& plane) {
    double low = std::numeric_limits<double>::max();
    double high = -low;
    for (const DVec3& point : points) {
        const double distance = plane.distanceTo(point);
        low = glm::min(low, distance);
        high = glm::max(high, distance);
    }
    return {low, high};
}

template <class Visit>
void Tree::distribute(int child, const Winding& winding, const DVec3& facing, double epsilon,
                      const Visit& visit) const {
    while (child >= 0) {
        const TreeNode& node = nodes[child];
        const auto [low, high] = distanceRange(winding, node.plane);
        if (low < -epsilon && high > epsilon) {
            const SplitWinding parts = splitWinding(winding, node.plane, epsilon);
            distribute(node.children[0], parts.front, facing, epsilon, visit);
            distribute(node.children[1], parts.back, facing, epsilon, visit);
            return;
        }
        bool back = low < -epsilon;
        if (!back && high <= epsilon) {
            const double agreement = glm::dot(facing, node.plane.normal);
            back = agreement < 0.5;
            if (glm::abs(agreement) < 0.5)
                distribute(node.children[0], winding, facing, epsilon, visit);
        }
        child = node.children[back ? 1 : 0];
    }
    visit(~child, winding);
}

template <class Visit>
void Tree::leavesAround(int child, std::span<const DVec3> points, const Visit& visit) const {
    constexpr double kTouch = 0.001;
    while (child >= 0) {
        const TreeNode& node = nodes[child];
        const auto [low, high] = distanceRange(points, node.plane);
        const bool front = high > kTouch;
        const bool back = low < -kTouch;
        if (front == back)
            leavesAround(node.children[0], points, visit);
        child = node.children[front && !back ? 0 : 1];
    }
    visit(~child);
}

} // namespace q3kiln
