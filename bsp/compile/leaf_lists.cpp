#include "bsp/compile/leaf_lists.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// A curve stays inside the convex hull of its control points.
template <class Visit>
void visitPatchLeaves(const Surface& patch, const Tree& tree, const Visit& visit) {
    for (int y = 0; y + 2 < patch.patchSize.y; y += 2) {
        for (int x = 0; x + 2 < patch.patchSize.x; x += 2) {
            std::array<DVec3, 9> block;
            for (int i = 0; i < 9; ++i)
                block[i] = patch.vertices[(y + i / 3) * patch.patchSize.x + x + i % 3].position;
            tree.leavesAround(0, block, visit);
        }
    }
}

template <class Visit>
void visitTriangleLeaves(const Surface& surface, const Space& space, const Visit& visit) {
    Winding triangle(3);
    for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
        for (std::size_t corner = 0; corner < 3; ++corner)
            triangle[corner] = surface.vertices[surface.indices[i + corner]].position;
        bool isBuried = true;
        const auto visitPart = [&](int leaf, const Winding&) {
            isBuried = isBuried && space.clusters[leaf] < 0;
            visit(leaf);
        };
        space.cells.tree.distribute(0, triangle, DVec3{0}, kOnPlane, visitPart);
        if (!isBuried)
            continue;
        // Off the grid, the mending of a T-junction may have pulled it into its own brush, or a sliver lie on it.
        constexpr double kLift = 0.12;
        const DVec3 lift = unitOr(windingAreaVector(triangle), DVec3{0}) * kLift;
        space.cells.tree.distribute(0, shifted(triangle, lift), DVec3{0}, kOnPlane, visitPart);
    }
}

/// All that a surface sweeps as it moves or turns to the eye.
std::array<DVec3, 8> sweptCorners(const DraftSurface& draft) {
    DBounds box = boundsOf(draft.surface);
    if (draft.shader->autosprite)
        box = DBounds{box.centre(), box.centre()}.grown(glm::length(box.size()) / 2);
    box.min += draft.shader->geometry.movement.min;
    box.max += draft.shader->geometry.movement.max;
    std::array<DVec3, 8> corners;
    for (int i = 0; i < 8; ++i)
        corners[i] = glm::mix(box.min, box.max, glm::bvec3(i & 1, i & 2, i & 4));
    return corners;
}

BasicBounds<int> roundedOut(const DBounds& box) {
    return box.empty() ? BasicBounds<int>{IVec3{0}, IVec3{0}}
                       : BasicBounds<int>{glm::floor(box.min), glm::ceil(box.max)};
}

} // namespace

std::vector<int> leavesOf(const DraftSurface& draft, const Space& space) {
    std::vector<int> leaves;
    const auto visit = [&](int leaf) {
        if (space.clusters[leaf] >= 0)
            leaves.push_back(leaf);
    };
    const Tree& tree = space.cells.tree;
    if (draft.surface.type == SurfaceType::Flare)
        visit(tree.leafAt(draft.surface.flareOrigin));
    else if (draft.shader->autosprite || draft.shader->geometry.movement.size() != Vec3{0})
        tree.leavesAround(0, sweptCorners(draft), visit);
    else if (draft.surface.type == SurfaceType::Patch)
        visitPatchLeaves(draft.surface, tree, visit);
    else
        visitTriangleLeaves(draft.surface, space, visit);
    std::sort(leaves.begin(), leaves.end());
    leaves.erase(std::unique(leaves.begin(), leaves.end()), leaves.end());
    return leaves;
}

std::vector<int> leavesOf(const Solid& solid, const Space& space) {
    std::vector<DVec3> corners;
    for (const Side& side : solid.sides)
        for (const DVec3& point : side.winding)
            if (std::find(corners.begin(), corners.end(), point) == corners.end())
                corners.push_back(point);
    std::vector<int> leaves;
    space.cells.tree.leavesAround(0, corners, [&](int leaf) { leaves.push_back(leaf); });
    return leaves;
}

void growLeaves(const std::vector<bool>& which, const DBounds& box, Level& level) {
    for (std::size_t leaf = 0; leaf < which.size(); ++leaf)
        if (which[leaf])
            level.leaves[leaf + 1].bounds.add(roundedOut(box));
    for (std::size_t i = level.nodes.size(); i-- > 0;)
        for (const int child : level.nodes[i].children)
            if (child >= 0 || which[~child - 1])
                level.nodes[i].bounds.add(child >= 0 ? level.nodes[child].bounds : level.leaves[~child].bounds);
}

void storeTree(const Space& space, PlaneTable& planes, Level& level) {
    const Tree& tree = space.cells.tree;
    level.leaves.push_back({.bounds = roundedOut({})});
    for (int leaf = 0; leaf < tree.leafCount; ++leaf)
        level.leaves.push_back({space.clusters[leaf], space.areas[leaf], roundedOut(space.cells.leaves[leaf].bounds)});

    std::vector<DBounds> boxes(tree.nodes.size());
    level.nodes.resize(tree.nodes.size());
    for (std::size_t i = tree.nodes.size(); i-- > 0;) {
        Node& node = level.nodes[i];
        node.plane = planes.indexOf(tree.nodes[i].plane);
        for (int side = 0; side < 2; ++side) {
            const int child = tree.nodes[i].children[side];
            node.children[side] = child >= 0 ? child : child - 1;
            boxes[i].add(child >= 0 ? boxes[child] : space.cells.leaves[~child].bounds);
        }
        node.bounds = roundedOut(boxes[i]);
    }
}

} // namespace q3kiln
