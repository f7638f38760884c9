#include "bsp/compile/cracks.h"

#include <algorithm>
#include <limits>

namespace q3kiln {
namespace {

/// Brushes that have been turned or cut miss each other by less than this.
constexpr double kWidestCrack = 0.5;

bool isOnGrid(const Winding& winding) {
    return std::ranges::all_of(
        winding, [](const DVec3& point) { return largest(glm::abs(8.0 * point - glm::round(8.0 * point))) < 1e-3; });
}

DVec3 normalInto(const Contact& contact, int leaf) {
    return unitOr(windingAreaVector(contact.winding), DVec3{0, 0, 1}) * (leaf == contact.leaves[0] ? 1.0 : -1.0);
}

/// How far a leaf reaches past an opening.
double depthOf(const Cells& cells, int leaf, const Winding& opening, const DVec3& normal) {
    const DPlane plane{normal, glm::dot(normal, opening[0])};
    double depth = 0;
    for (const int contact : cells.leaves[leaf].contacts)
        depth = std::max(depth, distanceRange(cells.contacts[contact].winding, plane).second);
    return depth;
}

/// A leaf is about thinnest across the contact that lies nearest to its centre.
double thicknessOf(const Cells& cells, int leaf) {
    const Cell& cell = cells.leaves[leaf];
    const Contact& nearest = cells.contacts[std::ranges::min(cell.contacts, {}, [&](int index) {
        const Contact& contact = cells.contacts[index];
        return contact.narrow ? std::numeric_limits<double>::max()
                              : glm::dot(cell.centre - contact.winding[0], normalInto(contact, leaf));
    })];
    return depthOf(cells, leaf, nearest.winding, normalInto(nearest, leaf));
}

/// Whether the contact is on the grid, and so is any sliver that it leads into.
bool isMeant(const Cells& cells, const Contact& contact, int leaf) {
    const DBounds& box = cells.leaves[leaf].bounds;
    return isOnGrid(contact.winding) && (isOnGrid({box.min, box.max}) || thicknessOf(cells, leaf) >= kWidestCrack);
}

void cross(const Cells& cells, const std::vector<bool>& inAir, const Winding& opening, const DVec3& normal, int leaf,
           Crossing& crossing) {
    if (!inAir[leaf] || widthOf(opening, normal) < kWidestCrack)
        return;
    const double depth = depthOf(cells, leaf, opening, normal);
    if (depth >= kWidestCrack) {
        (thicknessOf(cells, leaf) < kWidestCrack ? crossing.slivers : crossing.leaves).push_back(leaf);
    } else if (depth > 0) {
        crossing.slivers.push_back(leaf);
        cells.tree.distribute(
            0, shifted(opening, normal * (depth + 2 * kOnPlane)), normal, kOnPlane,
            [&](int beyond, const Winding& part) { cross(cells, inAir, part, normal, beyond, crossing); });
    }
}

} // namespace

double crackWidthAt(const Cells& cells, const Contact& contact, int leaf) {
    const double width = std::min(widthOf(contact.winding, normalInto(contact, leaf)), thicknessOf(cells, leaf));
    return width < kWidestCrack && !isMeant(cells, contact, leaf) ? width : 0;
}

Crossing crossInto(const Cells& cells, const std::vector<bool>& inAir, const Contact& contact, int leaf) {
    if (isMeant(cells, contact, leaf))
        return {.leaves = {leaf}};
    Crossing crossing;
    cross(cells, inAir, contact.winding, normalInto(contact, leaf), leaf, crossing);
    return crossing;
}

std::vector<int> leavesBeyondSliver(const Cells& cells, const Winding& part, int leaf) {
    const DVec3 normal = unitOr(windingAreaVector(part), DVec3{0, 0, 1});
    const Cell& cell = cells.leaves[leaf];
    if ((!cell.contacts.empty() && glm::abs(glm::dot(cell.centre - part[0], normal)) >= kWidestCrack) || isOnGrid(part))
        return {};
    std::vector<int> leaves;
    if (const double depth = depthOf(cells, leaf, part, normal); depth < kWidestCrack)
        cells.tree.distribute(0, shifted(part, normal * (depth + 2 * kOnPlane)), normal, kOnPlane,
                              [&](int beyond, const Winding& rest) {
                                  if (widthOf(rest, normal) >= kWidestCrack)
                                      leaves.push_back(beyond);
                              });
    return leaves;
}

} // namespace q3kiln
