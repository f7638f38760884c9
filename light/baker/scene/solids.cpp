#include "light/baker/scene/solids.h"

#include <algorithm>
#include <numeric>

#include "core/platform/vectorised.h"

namespace q3kiln {
namespace {

int rootOf(const Interior& interior) {
    return interior.splits.empty() ? -1 : 0;
}

/// Whether `test` holds for a cell that the box may touch.
template <class Test>
bool anyCellIn(const Interior& interior, const Bounds& box, const Test& test) {
    const Vec3 centre = box.centre();
    const Vec3 reach = box.size() * 0.5F;
    std::vector<int> pending;
    for (int index = rootOf(interior);;) {
        while (index >= 0) {
            const auto& [plane, children] = interior.splits[index];
            const float distance = plane.distanceTo(centre);
            if (std::abs(distance) < glm::dot(glm::abs(plane.normal), reach)) {
                pending.reserve(32);
                pending.push_back(children[distance < 0 ? 0 : 1]);
            }
            index = children[distance < 0 ? 1 : 0];
        }
        if (test(interior.cells[-index - 1]))
            return true;
        if (pending.empty())
            return false;
        index = pending.back();
        pending.pop_back();
    }
}

Lanes<int> clustersOfLanes(const Interior& interior, const LaneVectors& points) {
    Lanes<int> clusters{};
    // No lane is in two entries, and none is empty.
    Lanes<std::pair<int, LaneMask>> pending;
    pending[0] = {rootOf(interior), kAllLanes};
    for (int count = 1; count > 0;) {
        auto [index, lanes] = pending[--count];
        while (index >= 0) {
            const auto& [plane, children] = interior.splits[index];
            const LaneMask front = lanes & lanesWhere([&](int lane) { return plane.distanceTo(points[lane]) >= 0; });
            pending[count] = {children[1], lanes & ~front};
            count += front != 0 && front != lanes ? 1 : 0;
            index = children[front != 0 ? 0 : 1];
            lanes = front != 0 ? front : lanes;
        }
        const int cluster = interior.cells[-index - 1].cluster;
        for (int lane = 0; lane < kLanes; ++lane)
            clusters[lane] = hasLane(lanes, lane) ? cluster : clusters[lane];
    }
    return clusters;
}

} // namespace

Solids::Solids(Interior interior) : interior_(std::move(interior)) {
    for (Solid& solid : interior_.solids) {
        solid.bounds = solid.bounds.grown(kMargin);
        for (Plane& plane : solid.planes)
            plane.dist += kMargin;
    }
    const std::vector<std::uint8_t>& sky = interior_.skyClusters;
    for (std::size_t row = 0; !sky.empty() && row < interior_.visibility.size(); row += interior_.rowBytes)
        seesSky_.push_back(std::transform_reduce(sky.begin(), sky.end(), &interior_.visibility[row], 0, std::bit_or{},
                                                 std::bit_and{}) != 0);
}

Lanes<int> Solids::clustersAt(const LaneVectors& points) const {
    return vectorised<clustersOfLanes>(interior_, points);
}

const Interior::Cell& Solids::cellAt(const Vec3& point) const {
    int index = rootOf(interior_);
    while (index >= 0) {
        const auto& [plane, children] = interior_.splits[index];
        index = children[plane.distanceTo(point) >= 0 ? 0 : 1];
    }
    return interior_.cells[-index - 1];
}

bool Solids::isOpen(const Vec3& point) const {
    const auto holdsPoint = [&](int number) {
        const Solid& solid = interior_.solids[number];
        return solid.bounds.contains(point) &&
               std::ranges::all_of(solid.planes, [&](const Plane& side) { return side.distanceTo(point) < 0; });
    };
    // A solid's margin reaches into cells that do not list it.
    return !anyCellIn(interior_, Bounds{point, point}.grown(kMargin / 2), [&](const Interior::Cell& cell) {
        return cell.cluster < 0 || std::ranges::any_of(cell.solids, holdsPoint);
    });
}

std::optional<Vec3> Solids::openPointNear(const Vec3& point) const {
    if (isOpen(point))
        return point;
    for (int axesMoved = 1; axesMoved <= 3; ++axesMoved) {
        for (int code = 0; code < 27; ++code) {
            const IVec3 step = IVec3(code / 9, code / 3 % 3, code % 3) - 1;
            const Vec3 moved = point - 2.0F * Vec3(step);
            if (std::abs(step.x) + std::abs(step.y) + std::abs(step.z) == axesMoved && isOpen(moved))
                return moved;
        }
    }
    return std::nullopt;
}

float Solids::depthAt(const Vec3& point) const {
    float deepest = 0;
    for (const int number : cellAt(point).solids) {
        const Solid& solid = interior_.solids[number];
        if (!solid.bounds.contains(point))
            continue;
        float depth = std::numeric_limits<float>::max();
        for (const Plane& side : solid.planes)
            depth = std::min(depth, -side.distanceTo(point));
        deepest = std::max(deepest, depth);
    }
    return deepest;
}

bool Solids::hasOpenCellIn(const Bounds& box) const {
    return anyCellIn(interior_, box, [](const Interior::Cell& cell) { return cell.cluster >= 0; });
}

std::vector<const Solids::Solid*> Solids::near(const Bounds& box) const {
    std::vector<const Solid*> found;
    anyCellIn(interior_, box.grown(2 * kMargin), [&](const Interior::Cell& cell) {
        for (const int number : cell.solids)
            if (interior_.solids[number].bounds.overlaps(box))
                found.push_back(&interior_.solids[number]);
        return false;
    });
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

} // namespace q3kiln
