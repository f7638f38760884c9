#include "bsp/compile/convex_hull.h"

#include <gtest/gtest.h>

#include <random>

namespace q3kiln {
namespace {

TEST(ConvexHull, CopiesOfAPointThatDifferByRoundingLeaveNoDent) {
    std::mt19937 random(1);
    const auto between = [&](int low, int high) { return low + static_cast<int>(random() % (high - low + 1)); };
    for (int round = 0; round < 500; ++round) {
        Winding corners{{992, -224, -192}, {1280, -224, -192}, {1280, 224, -192}, {992, 224, -192}};
        for (int i = 0; i < 8; ++i)
            corners.push_back({992 + between(0, 11) * 288 / 11.0, -224 + between(0, 11) * 448 / 11.0, -192});
        // Each piece of a face that a tree has cut brings its own copy of a corner.
        Winding points;
        for (const DVec3& corner : corners)
            for (int copy = 0; copy < 3; ++copy)
                points.push_back(corner + 1e-13 * DVec3{between(-2, 2), between(-2, 2), 0});
        const Winding hull = convexHull(points, {0, 0, 1});
        ASSERT_EQ(hull.size(), 4U) << "round " << round;
        ASSERT_NEAR(windingArea(hull), 288 * 448, 1e-6) << "round " << round;
    }
}

TEST(ConvexHull, PointsOnALineHaveNone) {
    EXPECT_TRUE(convexHull({{0, 0, 0}, {8, 8, 0}, {4, 4 + 1e-9, 0}, {8, 8, 0}}, {0, 0, 1}).empty());
}

} // namespace
} // namespace q3kiln
