#include "light/level/scene/entity_solids.h"

#include <algorithm>

namespace q3kiln {
namespace {

constexpr std::size_t kMostSolidsInCell = 8;
constexpr int kMostCuts = 24;

/// Appends `solid` to each cell that its box touches.
void list(int solid, Interior& interior) {
    const Bounds& box = interior.solids[solid].bounds;
    for (std::vector<int> pending{0}; !pending.empty();) {
        const int index = pending.back();
        pending.pop_back();
        if (index < 0) {
            if (Interior::Cell& cell = interior.cells[-index - 1]; cell.cluster >= 0)
                cell.solids.push_back(solid);
            continue;
        }
        const auto& [plane, children] = interior.splits[index];
        const float distance = plane.distanceTo(box.centre());
        const float reach = glm::dot(glm::abs(plane.normal), box.size() / 2.0F);
        if (distance >= -reach)
            pending.push_back(children[0]);
        if (distance <= reach)
            pending.push_back(children[1]);
    }
}

struct Cut {
    Plane plane;
    std::array<std::vector<int>, 2> sides;

    std::size_t larger() const { return std::max(sides[0].size(), sides[1].size()); }
};

Cut medianCut(const std::vector<int>& solids, int axis, const Interior& interior) {
    std::vector<float> ends;
    ends.reserve(solids.size());
    for (const int solid : solids)
        ends.push_back(interior.solids[solid].bounds.max[axis]);
    const auto median = ends.begin() + std::ssize(ends) / 2;
    std::nth_element(ends.begin(), median, ends.end());
    Cut cut{{Vec3{0}, *median}};
    cut.plane.normal[axis] = 1;
    for (const int solid : solids) {
        const Bounds& box = interior.solids[solid].bounds;
        if (box.max[axis] > *median)
            cut.sides[0].push_back(solid);
        if (box.min[axis] < *median || box.max[axis] <= *median)
            cut.sides[1].push_back(solid);
    }
    return cut;
}

/// Cuts a crowded cell for as long as that thins it out. Returns the child that takes its place.
int divide(int child, int cutsLeft, Interior& interior) {
    const int cell = -child - 1;
    const std::size_t count = interior.cells[cell].solids.size();
    if (count <= kMostSolidsInCell || cutsLeft == 0)
        return child;
    Cut best = medianCut(interior.cells[cell].solids, 0, interior);
    for (const int axis : {1, 2})
        if (Cut cut = medianCut(interior.cells[cell].solids, axis, interior); cut.larger() < best.larger())
            best = std::move(cut);
    // The second test bounds how often a solid is listed.
    if (best.larger() == count || 10 * (best.sides[0].size() + best.sides[1].size()) > 14 * count)
        return child;
    const int split = static_cast<int>(interior.splits.size());
    interior.splits.push_back({best.plane});
    interior.cells[cell].solids = std::move(best.sides[0]);
    interior.cells.push_back({interior.cells[cell].cluster, std::move(best.sides[1])});
    const int back = -static_cast<int>(interior.cells.size());
    const std::array children{divide(child, cutsLeft - 1, interior), divide(back, cutsLeft - 1, interior)};
    interior.splits[split].children = children;
    return split;
}

} // namespace

void listEntitySolids(const std::vector<int>& solids, Interior& interior) {
    if (solids.empty())
        return;
    for (const int solid : solids)
        list(solid, interior);
    for (std::size_t split = interior.splits.size(); split-- > 0;) {
        for (int side = 0; side < 2; ++side) {
            if (const int child = interior.splits[split].children[side]; child < 0) {
                const int divided = divide(child, kMostCuts, interior);
                interior.splits[split].children[side] = divided;
            }
        }
    }
}

} // namespace q3kiln
