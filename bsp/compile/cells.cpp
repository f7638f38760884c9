#include "bsp/compile/cells.h"

#include "bsp/compile/solid.h"
#include "core/parallel.h"

#include <algorithm>

namespace q3kiln {
namespace {

constexpr double kContactEpsilon = 1e-5;
/// Just under the editor's finest grid of 1/8, so that any gap made on purpose is a gap.
constexpr double kHairline = 0.1;

std::array<DPlane, 6> outwardPlanes(const DBounds& box) {
    return {{{{-1, 0, 0}, -box.min.x},
             {{1, 0, 0}, box.max.x},
             {{0, -1, 0}, -box.min.y},
             {{0, 1, 0}, box.max.y},
             {{0, 0, -1}, -box.min.z},
             {{0, 0, 1}, box.max.z}}};
}

Winding clipToBox(Winding winding, const DBounds& box) {
    for (const DPlane& plane : outwardPlanes(box))
        winding = clipWinding(std::move(winding), plane, kContactEpsilon);
    return winding;
}

/// The part of a node's plane inside the space that the node divides.
Winding crossSection(const Tree& tree, int index) {
    Winding winding = windingOnPlane(tree.nodes[index].plane, 4 * kWorldLimit);
    for (int child = index, parent = tree.nodes[index].parent; parent >= 0 && !winding.empty();
         child = std::exchange(parent, tree.nodes[parent].parent)) {
        const TreeNode& above = tree.nodes[parent];
        winding = clipWinding(std::move(winding), above.children[0] == child ? above.plane.flipped() : above.plane,
                              kContactEpsilon);
    }
    return clipToBox(std::move(winding), tree.bounds);
}

std::vector<Contact> contactsOn(const Tree& tree, int index) {
    const TreeNode& node = tree.nodes[index];
    const DVec3& normal = node.plane.normal;
    const Winding section = crossSection(tree, index);
    std::vector<Contact> contacts;
    if (section.empty())
        return contacts;
    tree.distribute(node.children[0], section, normal, kContactEpsilon, [&](int front, const Winding& part) {
        tree.distribute(node.children[1], part, -normal, kContactEpsilon, [&](int back, const Winding& shared) {
            contacts.push_back({shared, {front, back}, index, widthOf(shared, normal) < kHairline});
        });
    });
    return contacts;
}

void addOuterContacts(const Tree& tree, std::vector<Contact>& contacts) {
    for (const DPlane& outward : outwardPlanes(tree.bounds)) {
        const Winding wall = clipToBox(windingOnPlane(outward.flipped(), 4 * kWorldLimit), tree.bounds);
        tree.distribute(0, wall, -outward.normal, kContactEpsilon, [&](int leaf, const Winding& part) {
            contacts.push_back({part, {leaf, kOutside}, -1, widthOf(part, outward.normal) < kHairline});
        });
    }
}

bool covers(const Splitter& marker, const DVec3& point) {
    const Winding& winding = marker.winding;
    for (std::size_t i = 0; i < winding.size(); ++i) {
        const DVec3 inward = glm::cross(marker.plane.normal, winding[(i + 1) % winding.size()] - winding[i]);
        if (glm::dot(inward, point - winding[i]) < -kOnPlane * glm::length(inward))
            return false;
    }
    return true;
}

} // namespace

double widthOf(const Winding& winding, const DVec3& normal) {
    // A convex polygon is narrowest across one of its edges.
    double least = std::numeric_limits<double>::max();
    for (std::size_t i = 0; i < winding.size(); ++i) {
        const DVec3 inward = glm::cross(normal, winding[(i + 1) % winding.size()] - winding[i]);
        const auto [low, high] = distanceRange(winding, {inward, 0});
        if (inward != DVec3{0})
            least = std::min(least, (high - low) / glm::length(inward));
    }
    return least;
}

bool Cells::isMarked(const Contact& contact, SplitterKind kind) const {
    const std::vector<Splitter>& markers = tree.nodes[contact.node].markers;
    return std::any_of(markers.begin(), markers.end(), [&](const Splitter& marker) {
        return marker.kind == kind && covers(marker, windingCentre(contact.winding));
    });
}

Cells makeCells(Tree tree) {
    std::vector<std::vector<Contact>> byNode(tree.nodes.size());
    parallelFor(byNode.size(), [&](std::size_t node) { byNode[node] = contactsOn(tree, static_cast<int>(node)); });
    Cells cells{.tree = std::move(tree)};
    for (std::vector<Contact>& contacts : byNode)
        std::move(contacts.begin(), contacts.end(), std::back_inserter(cells.contacts));
    addOuterContacts(cells.tree, cells.contacts);

    cells.leaves.resize(cells.tree.leafCount);
    std::vector<double> weights(cells.leaves.size());
    for (std::size_t i = 0; i < cells.contacts.size(); ++i) {
        const Contact& contact = cells.contacts[i];
        const DBounds bounds = windingBounds(contact.winding);
        // Weighting by area keeps the centre away from corners where many slivers meet.
        const double weight = windingArea(contact.winding) + 1e-12;
        const DVec3 moment = windingCentre(contact.winding) * weight;
        for (const int leaf : contact.leaves) {
            if (leaf == kOutside)
                continue;
            Cell& cell = cells.leaves[leaf];
            cell.contacts.push_back(static_cast<int>(i));
            cell.bounds.add(bounds);
            cell.centre += moment;
            weights[leaf] += weight;
        }
    }
    for (std::size_t leaf = 0; leaf < weights.size(); ++leaf)
        if (weights[leaf] > 0)
            cells.leaves[leaf].centre /= weights[leaf];
    return cells;
}

} // namespace q3kiln
