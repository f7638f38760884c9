#include "core/parallel.h"
#include "light/level/scene/scene_parts.h"
#include "q3kiln/core/winding.h"
#include "q3kiln/light/bake_scene.h"

#include <algorithm>
#include <utility>

namespace q3kiln {
namespace {

constexpr double kOnPlane = 0.01;
/// More than the 1/8 unit that other compilers move the corners of drawn faces by.
constexpr double kDepth = 0.2;

DPlane planeOf(const Level& level, int node) {
    const Plane& plane = level.planes[level.nodes[node].plane];
    return {DVec3(plane.normal), plane.dist};
}

/// Calls `visit(piece, leaf)` for the pieces of `winding` in the leaves below `root`. `towards` points into them.
template <class Visit>
void distribute(const Level& level, int root, Winding winding, const DVec3& towards, const Visit& visit) {
    std::vector<std::pair<int, Winding>> pending;
    pending.emplace_back(root, std::move(winding));
    while (!pending.empty()) {
        auto [index, piece] = std::move(pending.back());
        pending.pop_back();
        while (index >= 0) {
            const DPlane plane = planeOf(level, index);
            const auto& children = level.nodes[index].children;
            bool front = false;
            bool back = false;
            for (const DVec3& point : piece) {
                front |= plane.distanceTo(point) > kOnPlane;
                back |= plane.distanceTo(point) < -kOnPlane;
            }
            if (front && back) {
                SplitWinding halves = splitWinding(piece, plane, kOnPlane);
                pending.emplace_back(children[1], std::move(halves.back));
                piece = std::move(halves.front);
            }
            index = children[front || (!back && glm::dot(plane.normal, towards) > 0) ? 0 : 1];
        }
        if (piece.size() >= 3)
            visit(piece, level.leaves[-index - 1]);
    }
}

/// Whether the level's own opaque faces in `leaf` cover `piece`, which then need not be traced.
bool isCovered(const Level& level, const Winding& piece, const DPlane& plane, const Leaf& leaf,
               const std::vector<bool>& blocks) {
    const Bounds box{Vec3(windingBounds(piece).min), Vec3(windingBounds(piece).max)};
    std::vector<Winding> bare{piece};
    for (const int index : leaf.surfaces) {
        const Surface& surface = level.surfaces[index];
        if (!blocks[index] || glm::dot(DVec3(surface.normal), plane.normal) < 0.9999 ||
            std::abs(plane.distanceTo(DVec3(surface.vertices[0].position))) > kDepth)
            continue;
        for (std::size_t first = 0; first < surface.indices.size() && !bare.empty(); first += 3) {
            Bounds triangleBox;
            std::array<DVec3, 3> corners;
            for (int corner = 0; corner < 3; ++corner) {
                triangleBox.add(surface.vertices[surface.indices[first + corner]].position);
                corners[corner] = surface.vertices[surface.indices[first + corner]].position;
            }
            if (!triangleBox.grown(static_cast<float>(kDepth)).overlaps(box))
                continue;
            std::vector<Winding> left;
            for (Winding& rest : bare) {
                for (int edge = 0; edge < 3 && !rest.empty(); ++edge) {
                    const DVec3 outward =
                        unitOr(glm::cross(corners[(edge + 1) % 3] - corners[edge], plane.normal), DVec3{0});
                    SplitWinding halves = splitWinding(rest, {outward, glm::dot(outward, corners[edge])}, kOnPlane);
                    if (!halves.front.empty())
                        left.push_back(std::move(halves.front));
                    rest = std::move(halves.back);
                }
            }
            bare = std::move(left);
            if (bare.size() > 64)
                return false;
        }
    }
    return bare.empty();
}

/// The part of a node's plane that lies in the node.
Winding nodeWinding(const Level& level, const std::vector<int>& parents, int node) {
    Winding winding = windingOnPlane(planeOf(level, node), 1 << 18);
    for (int child = node; parents[child] >= 0 && !winding.empty(); child = parents[child]) {
        const DPlane plane = planeOf(level, parents[child]);
        const bool inFront = level.nodes[parents[child]].children[0] == child;
        winding = clipWinding(std::move(winding), inFront ? plane.flipped() : plane, kOnPlane);
    }
    return winding;
}

} // namespace

std::vector<Triangle> solidHull(const Level& level, const std::vector<bool>& blocks) {
    std::vector<int> parents(level.nodes.size(), -1);
    for (std::size_t node = 0; node < level.nodes.size(); ++node)
        for (const int child : level.nodes[node].children)
            if (child >= 0)
                parents[child] = static_cast<int>(node);

    std::vector<std::vector<Triangle>> byNode(level.nodes.size());
    parallelFor(level.nodes.size(), [&](std::size_t node) {
        const int index = static_cast<int>(node);
        if (index != 0 && parents[node] < 0)
            return;
        const DPlane plane = planeOf(level, index);
        const auto addWall = [&](Winding wall, bool facesFront, const Leaf& open) {
            if (!facesFront)
                std::reverse(wall.begin(), wall.end());
            const DPlane facing = facesFront ? plane : plane.flipped();
            if (isCovered(level, wall, facing, open, blocks))
                return;
            const DVec3 sink = facing.normal * kDepth;
            for (std::size_t corner = 2; corner < wall.size(); ++corner)
                byNode[node].push_back(
                    {Vec3(wall[0] - sink), Vec3(wall[corner - 1] - sink), Vec3(wall[corner] - sink)});
        };
        const auto& children = level.nodes[node].children;
        distribute(level, children[0], nodeWinding(level, parents, index), plane.normal,
                   [&](const Winding& piece, const Leaf& front) {
                       distribute(level, children[1], piece, -plane.normal, [&](const Winding& wall, const Leaf& back) {
                           if ((front.cluster < 0) != (back.cluster < 0))
                               addWall(wall, back.cluster < 0, back.cluster < 0 ? front : back);
                       });
                   });
    });
    std::vector<Triangle> hull;
    for (const std::vector<Triangle>& triangles : byNode)
        hull.insert(hull.end(), triangles.begin(), triangles.end());
    return hull;
}

} // namespace q3kiln
