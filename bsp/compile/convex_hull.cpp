#include "bsp/compile/convex_hull.h"

#include <algorithm>

namespace q3kiln {

// Andrew's monotone chain.
Winding convexHull(Winding points, const DVec3& normal) {
    // Sorting along a slanted line leaves no near ties, which rounding would break at random, on edges along an axis.
    const DVec3 along{1, 0.7548776662, 0.5698402910};
    std::sort(points.begin(), points.end(),
              [&](const DVec3& a, const DVec3& b) { return glm::dot(a, along) < glm::dot(b, along); });
    // Two copies of a point may differ by rounding and sort either way round. Were the step between them a turn, it
    // would keep them in the chain, wherever they lie.
    const auto isCorner = [&](const DVec3& a, const DVec3& b, const DVec3& c) {
        return glm::dot(glm::cross(b - a, c - b), normal) > 1e-4 * glm::distance(a, c);
    };
    Winding hull;
    for (int half = 0; half < 2; ++half) {
        const std::size_t start = hull.size();
        for (const DVec3& point : points) {
            while (hull.size() >= start + 2 && !isCorner(hull[hull.size() - 2], hull.back(), point))
                hull.pop_back();
            hull.push_back(point);
        }
        hull.pop_back();
        std::reverse(points.begin(), points.end());
    }
    for (std::size_t i = hull.size(); i-- > 0 && hull.size() >= 3;) {
        const DVec3& before = hull[(i + hull.size() - 1) % hull.size()];
        const DVec3& after = hull[(i + 1) % hull.size()];
        if (!isCorner(before, hull[i], after))
            hull.erase(hull.begin() + static_cast<std::ptrdiff_t>(i));
    }
    return hull.size() >= 3 ? hull : Winding{};
}

} // namespace q3kiln
