#include "core/box_index.h"

#include "core/disjoint_sets.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace q3kiln {

BoxIndex::BoxIndex(const std::vector<DBounds>& boxes) {
    std::vector<Entry> leaves;
    leaves.reserve(boxes.size());
    for (const DBounds& box : boxes)
        leaves.push_back({box, 1, static_cast<int>(leaves.size())});
    entries_.reserve(2 * boxes.size());
    if (!leaves.empty())
        add(leaves);
}

void BoxIndex::add(std::span<Entry> boxes) {
    if (boxes.size() == 1) {
        entries_.push_back(boxes[0]);
        return;
    }
    DBounds bounds;
    DBounds centres;
    for (const Entry& entry : boxes) {
        bounds.add(entry.bounds);
        centres.add(entry.bounds.min + entry.bounds.max);
    }
    entries_.push_back({bounds, static_cast<int>(2 * boxes.size() - 1)});
    const int axis = dominantAxis(centres.size());
    const int half = static_cast<int>(boxes.size() / 2);
    std::nth_element(boxes.begin(), boxes.begin() + half, boxes.end(), [axis](const Entry& a, const Entry& b) {
        return std::pair(a.bounds.min[axis] + a.bounds.max[axis], a.box) <
               std::pair(b.bounds.min[axis] + b.bounds.max[axis], b.box);
    });
    add(boxes.first(half));
    add(boxes.subspan(half));
}

std::vector<int> groupNearPoints(const std::vector<DVec3>& points, double reach) {
    // Most neighbours are exact copies, and sorting finds those more cheaply than searching does.
    std::vector<int> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](int a, int b) {
        return std::tie(points[a].x, points[a].y, points[a].z) < std::tie(points[b].x, points[b].y, points[b].z);
    });
    DisjointSets sets(points.size());
    std::vector<int> distinct;
    std::vector<DBounds> boxes;
    for (const int point : order) {
        if (!distinct.empty() && points[distinct.back()] == points[point]) {
            sets.join(distinct.back(), point);
        } else {
            distinct.push_back(point);
            boxes.push_back({points[point], points[point]});
        }
    }
    const BoxIndex index(boxes);
    for (std::size_t i = 0; i < boxes.size(); ++i)
        index.overlapping(boxes[i].grown(reach), [&](int other) { sets.join(distinct[i], distinct[other]); });
    for (std::size_t i = 0; i < order.size(); ++i)
        order[i] = sets.find(static_cast<int>(i));
    return order;
}

} // namespace q3kiln
