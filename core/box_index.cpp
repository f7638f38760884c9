#include "core/box_index.h"

#include "core/disjoint_sets.h"
#include "core/parallel.h"

#include <algorithm>
#include <numeric>

namespace q3kiln {

BoxIndex::BoxIndex(const std::vector<DBounds>& boxes) {
    std::vector<Entry> leaves;
    leaves.reserve(boxes.size());
    for (const DBounds& box : boxes)
        leaves.push_back({box, 1, static_cast<int>(leaves.size())});
    if (leaves.empty())
        return;
    entries_.resize(2 * boxes.size() - 1);
    add(leaves, 0);
}

void BoxIndex::add(std::span<Entry> boxes, std::size_t at) {
    if (boxes.size() == 1) {
        entries_[at] = boxes[0];
        return;
    }
    DBounds bounds;
    DBounds centres;
    for (const Entry& entry : boxes) {
        bounds.add(entry.bounds);
        centres.add(entry.bounds.min + entry.bounds.max);
    }
    entries_[at] = {bounds, static_cast<int>(2 * boxes.size() - 1)};
    const int axis = dominantAxis(centres.size());
    const auto half = std::ssize(boxes) / 2;
    std::nth_element(boxes.begin(), boxes.begin() + half, boxes.end(), [axis](const Entry& a, const Entry& b) {
        return std::pair(a.bounds.min[axis] + a.bounds.max[axis], a.box) <
               std::pair(b.bounds.min[axis] + b.bounds.max[axis], b.box);
    });
    const auto first = [&] { add(boxes.first(half), at + 1); };
    const auto second = [&] { add(boxes.subspan(half), at + 2 * half); };
    if (boxes.size() > kItemsInRange)
        return parallelInvoke(first, second);
    first();
    second();
}

std::vector<int> groupNearPoints(const std::vector<DVec3>& points, double reach) {
    // Near points are near along any direction, and along this one hardly any others are.
    constexpr DVec3 kSkew{0.4563109873, 0.3415938271, 0.2020951856};
    std::vector<std::pair<double, int>> order;
    order.reserve(points.size());
    for (const DVec3& point : points)
        order.emplace_back(glm::dot(point, kSkew), static_cast<int>(order.size()));
    std::ranges::sort(order);
    DisjointSets sets(points.size());
    std::vector<std::pair<double, int>> distinct;
    for (const auto& [along, point] : order) {
        bool isCopy = false;
        for (auto other = distinct.rbegin();
             !isCopy && other != distinct.rend() && along - other->first <= 1.01 * reach; ++other) {
            const double gap = largest(glm::abs(points[other->second] - points[point]));
            if (gap <= reach)
                sets.join(other->second, point);
            isCopy = gap == 0;
        }
        if (!isCopy)
            distinct.emplace_back(along, point);
    }
    std::vector<int> firsts(points.size());
    for (std::size_t i = 0; i < firsts.size(); ++i)
        firsts[i] = sets.find(static_cast<int>(i));
    return firsts;
}

} // namespace q3kiln
