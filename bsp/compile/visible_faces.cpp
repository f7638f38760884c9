#include "q3kiln/bsp/compile/visible_faces.h"

#include "q3kiln/bsp/compile/box_index.h"
#include "q3kiln/core/parallel.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// Andrew's monotone chain, for points on a plane. Corners that turn by next to nothing are then dropped.
Winding convexHull(Winding points, const DVec3& normal) {
    // Sorting along a slanted line leaves no near ties, which rounding would break at random, on edges along an axis.
    const DVec3 along{1, 0.7548776662, 0.5698402910};
    std::sort(points.begin(), points.end(),
              [&](const DVec3& a, const DVec3& b) { return glm::dot(a, along) < glm::dot(b, along); });
    const auto turn = [&](const DVec3& a, const DVec3& b, const DVec3& c) {
        return glm::dot(glm::cross(b - a, c - b), normal);
    };
    Winding hull;
    for (int half = 0; half < 2; ++half) {
        const std::size_t start = hull.size();
        for (const DVec3& point : points) {
            while (hull.size() >= start + 2 && turn(hull[hull.size() - 2], hull.back(), point) <= 0)
                hull.pop_back();
            hull.push_back(point);
        }
        hull.pop_back();
        std::reverse(points.begin(), points.end());
    }
    for (std::size_t i = hull.size(); i-- > 0 && hull.size() >= 3;) {
        const DVec3& before = hull[(i + hull.size() - 1) % hull.size()];
        const DVec3& after = hull[(i + 1) % hull.size()];
        if (turn(before, hull[i], after) < 1e-4 * glm::distance(before, after))
            hull.erase(hull.begin() + static_cast<std::ptrdiff_t>(i));
    }
    return hull.size() >= 3 ? hull : Winding{};
}

Winding partOnOpenSpace(const Side& side, const Tree& tree, const std::vector<bool>& open) {
    Winding corners;
    bool whole = true;
    tree.distribute(0, side.winding, side.plane.normal, kOnPlane, [&](int leaf, const Winding& part) {
        if (open[leaf])
            corners.insert(corners.end(), part.begin(), part.end());
        else
            whole = false;
    });
    if (corners.empty())
        return {};
    if (whole || side.shader->autosprite || side.shader->geometry.noClip)
        return side.winding;
    return convexHull(std::move(corners), side.plane.normal);
}

/// Of two faces that would flicker through each other, the larger stays, or else the earlier.
bool replaces(const Side& cover, const Side& side, bool coverIsEarlier) {
    if (!cover.shader->isDrawn() || cover.shader->polygonOffset || side.shader->polygonOffset ||
        (side.shader->translucent && side.shader != cover.shader))
        return false;
    return windingArea(cover.winding) > windingArea(side.winding) + (coverIsEarlier ? -0.01 : 0.01);
}

bool covers(const Solid& cover, const Solid& solid, const Side& side) {
    const bool sameFluid = cover.content == solid.content && solid.holds(contents::kLiquid | contents::kFog);
    if (!cover.opaque && !sameFluid)
        return false;
    return std::all_of(cover.sides.begin(), cover.sides.end(), [&](const Side& wall) {
        const auto [low, high] = distanceRange(side.winding, wall.plane);
        if (high > kOnPlane)
            return false;
        const bool flush = low >= -kOnPlane && glm::dot(wall.plane.normal, side.plane.normal) > 0;
        return !flush || replaces(wall, side, &cover < &solid);
    });
}

} // namespace

void keepFacesOnOpenSpace(std::vector<Solid>& solids, const Tree& tree, const std::vector<bool>& open) {
    parallelFor(solids.size(), [&](std::size_t i) {
        for (Side& side : solids[i].sides)
            side.visible = side.shader->isDrawn() || !solids[i].detail ? partOnOpenSpace(side, tree, open) : Winding{};
    });
}

void dropCoveredFaces(std::vector<Solid>& solids) {
    std::vector<DBounds> boxes;
    boxes.reserve(solids.size());
    for (const Solid& solid : solids)
        boxes.push_back(solid.bounds.grown(kOnPlane));
    const BoxIndex index(boxes);
    parallelFor(solids.size(), [&](std::size_t i) {
        for (Side& side : solids[i].sides) {
            if (side.visible.empty() || !side.shader->isDrawn() || side.shader->autosprite)
                continue;
            const DBounds face = windingBounds(side.winding);
            index.search([&](const DBounds& box) { return box.contains(face.min) && box.contains(face.max); },
                         [&](std::size_t other) {
                             if (other != i && covers(solids[other], solids[i], side))
                                 side.visible.clear();
                         });
        }
    });
}

} // namespace q3kiln
