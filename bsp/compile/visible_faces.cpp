#include "bsp/compile/visible_faces.h"

#include "bsp/compile/convex_hull.h"
#include "bsp/compile/cracks.h"
#include "core/box_index.h"
#include "core/parallel.h"

#include <algorithm>

namespace q3kiln {
namespace {

Winding partOnOpenSpace(const Side& side, const Cells& cells, const std::vector<bool>& open) {
    Winding corners;
    bool whole = true;
    cells.tree.distribute(0, side.winding, side.plane.normal, kOnPlane, [&](int leaf, const Winding& part) {
        if (open[leaf] ||
            std::ranges::any_of(leavesBeyondSliver(cells, part, leaf), [&](int beyond) { return open[beyond]; }))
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

void keepFacesOnOpenSpace(std::vector<Solid>& solids, const Cells& cells, const std::vector<bool>& open) {
    parallelFor(solids.size(), [&](std::size_t i) {
        for (Side& side : solids[i].sides)
            side.visible = side.shader->isDrawn() || !solids[i].detail ? partOnOpenSpace(side, cells, open) : Winding{};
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
            index.search(
                [&](const DBounds& box) {
                    return !side.visible.empty() && box.contains(face.min) && box.contains(face.max);
                },
                [&](std::size_t other) {
                    if (other != i && covers(solids[other], solids[i], side))
                        side.visible.clear();
                });
        }
    });
}

} // namespace q3kiln
