#include "core/parallel.h"
#include "light/baker/rays/ray_scene.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace q3kiln {
namespace {

constexpr float kNoEnd = std::numeric_limits<float>::infinity();

struct Rays : testing::Test {
    Vec3 anyPoint(float reach) {
        std::uniform_real_distribution<float> coordinate(-reach, reach);
        return {coordinate(random), coordinate(random), coordinate(random)};
    }

    /// Parallelograms, which are traced as pairs, among single triangles of many sizes.
    std::vector<Triangle> clutter(int count) {
        std::vector<Triangle> triangles;
        for (int number = 0; number < count; ++number) {
            const float size = number % 50 == 0 ? 300 : 30;
            const Vec3 a = glm::round(anyPoint(500));
            const Vec3 b = a + glm::round(anyPoint(size));
            const Vec3 c = a + glm::round(anyPoint(size));
            triangles.push_back({a, b, c});
            if (number % 2 == 0)
                triangles.push_back({c, b, b + c - a});
        }
        return triangles;
    }

    std::mt19937 random{7};
};

/// Möller and Trumbore's test, in doubles. Nothing if the ray passes so near an edge that rounding decides.
std::optional<Hit> nearestOfAll(const std::vector<Triangle>& triangles, const Ray& ray) {
    Hit best{.t = ray.end};
    for (int index = 0; index < std::ssize(triangles); ++index) {
        const DVec3 second = triangles[index][1] - triangles[index][0];
        const DVec3 third = triangles[index][2] - triangles[index][0];
        const DVec3 offset = DVec3(ray.origin) - DVec3(triangles[index][0]);
        const DVec3 across = glm::cross(DVec3(ray.direction), third);
        const DVec3 turned = glm::cross(offset, second);
        const DVec3 tuv =
            DVec3(glm::dot(third, turned), glm::dot(offset, across), glm::dot(DVec3(ray.direction), turned)) /
            glm::dot(second, across);
        const double inside = std::min({tuv.y, tuv.z, 1 - tuv.y - tuv.z});
        if (std::abs(inside) < 1e-3)
            return std::nullopt;
        if (inside > 0 && tuv.x >= ray.start && tuv.x <= best.t)
            best = {index, static_cast<float>(tuv.x), static_cast<float>(tuv.y), static_cast<float>(tuv.z)};
    }
    return best;
}

TEST_F(Rays, PacketsFindWhatTestingEveryTriangleFinds) {
    const std::vector<Triangle> triangles = clutter(600);
    const RayScene scene(triangles);
    int hitCount = 0;
    for (int round = 0; round < 90; ++round) {
        // Parallel, meeting at a point, or with nothing in common.
        const Vec3 near = anyPoint(400);
        const Vec3 aim = anyPoint(500);
        RayPacket rays{.coherent = round % 9 != 8};
        for (int lane = 0; lane < kLanes; ++lane) {
            rays.origin.set(lane, round % 3 == 2 ? anyPoint(400) : near + anyPoint(40));
            rays.direction.set(lane, round % 3 == 0 ? aim : round % 3 == 1 ? aim - rays.origin[lane] : anyPoint(500));
        }
        rays.start.fill(round % 4 == 0 ? 0.2F : 0);
        rays.end.fill(round % 2 == 0 ? kNoEnd : 1);
        const LaneMask active = random() & kAllLanes;
        const HitPacket hits = scene.nearest(rays, active);
        EXPECT_EQ(scene.blocked(rays, active), lanesWhere([&](int lane) { return hits.triangle[lane] >= 0; }));
        forLanes(active, [&](int lane) {
            const std::optional<Hit> right =
                nearestOfAll(triangles, {rays.origin[lane], rays.direction[lane], rays.start[lane], rays.end[lane]});
            if (!right)
                return;
            ASSERT_EQ(hits.triangle[lane], right->triangle) << round;
            if (right->triangle < 0) {
                EXPECT_EQ(hits.t[lane], rays.end[lane]);
                return;
            }
            ++hitCount;
            EXPECT_LT(glm::distance(Vec3(hits.t[lane], hits.u[lane], hits.v[lane]), Vec3(right->t, right->u, right->v)),
                      1e-3F);
        });
    }
    EXPECT_GT(hitCount, 100);
}

TEST_F(Rays, NoneSlipsThroughAnEdgeOrACornerOfAClosedShape) {
    constexpr int kSteps = 12;
    for (const Vec3 centre : {Vec3{0}, Vec3{60000, -50000, 3000}}) {
        const auto at = [&](int ring, int step) {
            const double tilt = std::numbers::pi * ring / kSteps;
            const double turn = 2 * std::numbers::pi * (step % kSteps) / kSteps;
            const double radius = ring % kSteps == 0 ? 0 : std::sin(tilt);
            return centre + Vec3(DVec3(radius * std::cos(turn), radius * std::sin(turn), std::cos(tilt)) * 333.0);
        };
        std::vector<Triangle> triangles;
        for (int ring = 0; ring < kSteps; ++ring)
            for (int step = 0; step < kSteps; ++step)
                triangles.insert(triangles.end(), {{at(ring, step), at(ring + 1, step), at(ring + 1, step + 1)},
                                                   {at(ring, step), at(ring + 1, step + 1), at(ring, step + 1)}});
        const RayScene scene(triangles);
        for (const Triangle& triangle : triangles) {
            for (const float along : {0.0F, 0.3F, 0.5F}) {
                const Vec3 eye = centre + anyPoint(100);
                ASSERT_TRUE(anyBlocked(scene, {{eye, glm::mix(triangle[0], triangle[1], along) - eye}}));
            }
        }
    }
}

TEST_F(Rays, ManyCopiesOfOneTriangleAndNoneAtAllCanBeTraced) {
    const Ray down{{1, 1, 10}, {0, 0, -1}};
    const std::vector<Triangle> copies(20000, {Vec3{0}, {8, 0, 0}, {0, 8, 0}});
    EXPECT_EQ(nearestHit(RayScene(copies), down).value_or(Hit{}).t, 10);
    EXPECT_FALSE(nearestHit(RayScene({}), down));
    EXPECT_FALSE(nearestHit(RayScene(std::vector<Triangle>(3, {Vec3{1, 1, 0}, {2, 2, 0}, {3, 3, 0}})), down));
}

TEST_F(Rays, TheTreeIsTheSameOnAnyNumberOfThreads) {
    const std::vector<Triangle> triangles = clutter(5000);
    std::array<std::vector<Lanes<int>>, 2> children;
    for (const int run : {0, 1})
        withThreads(1 + 4 * run, [&] {
            for (const QuadTree::Node& node : quadTreeOf(triangles).nodes)
                children[run].push_back(node.children);
        });
    EXPECT_GT(children[0].size(), 5000U / kLanes);
    EXPECT_EQ(children[0], children[1]);
}

} // namespace
} // namespace q3kiln
