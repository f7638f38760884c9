#include "bsp/level/mesh.h"

#include <gtest/gtest.h>

namespace q3kiln::test {
namespace {

Surface patchOf(int columns, const std::vector<Vec3>& points) {
    Surface patch{.type = SurfaceType::Patch, .patchSize = {columns, static_cast<int>(points.size()) / columns}};
    for (const Vec3& point : points)
        patch.vertices.push_back({.position = point, .st = Vec2(point) / 64.0F});
    return patch;
}

/// A flat block, then an arch 32 units high.
Surface floorAndArch() {
    std::vector<Vec3> points;
    for (int y = 0; y < 3; ++y)
        for (int x = 0; x < 5; ++x)
            points.emplace_back(x * 32, y * 32, x == 3 ? 64 : 0);
    return patchOf(5, points);
}

TEST(PatchMesh, PointsLieOnTheCurve) {
    const Vertex top = patchPoint(floorAndArch(), {1.5F, 0.5F});
    EXPECT_EQ(top.position, Vec3(96, 32, 32));
    EXPECT_EQ(top.normal, Vec3(0, 0, 1));
    EXPECT_EQ(top.st, Vec2(1.5F, 0.5F));
    EXPECT_EQ(top.colour[0], Rgba8(255));
    EXPECT_EQ(patchPoint(floorAndArch(), {2, 1}).position, Vec3(128, 64, 0));
}

TEST(PatchMesh, OnlyCurvedBlocksAreCut) {
    const PatchCuts cuts = patchCuts(floorAndArch(), 2);
    EXPECT_EQ(cuts.x, (std::vector<float>{0, 1, 1.25F, 1.5F, 1.75F, 2}));
    EXPECT_EQ(cuts.y, (std::vector<float>{0, 1}));
    EXPECT_EQ(patchCuts(floorAndArch(), 0).x.size(), 34U);
}

TEST(PatchMesh, APinchedRowKeepsItsNormalAndLosesItsEmptyTriangles) {
    const Vec3 tip{5000.1F, 0, 0};
    const Surface fan = patchOf(3, {tip, tip, tip, tip + Vec3{-8, 0, 8}, tip + Vec3{0, 0, 8}, tip + Vec3{8, 0, 8},
                                    tip + Vec3{-16, 0, 16}, tip + Vec3{0, 0, 16}, tip + Vec3{16, 0, 16}});
    const Mesh mesh = tessellatePatch(fan, {{0, 0.3F, 1}, {0, 0.5F, 1}});
    ASSERT_EQ(mesh.indices.size(), 6U * 3);
    for (const Vertex& vertex : mesh.vertices)
        EXPECT_NEAR(vertex.normal.y, -1, 1e-5);
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto at = [&](int corner) { return mesh.vertices[mesh.indices[i + corner]].position; };
        EXPECT_LT(glm::cross(at(1) - at(0), at(2) - at(0)).y, 0);
    }
}

TEST(PatchMesh, MixesEveryField) {
    Vertex other{.position = {4, 0, 0}, .normal = {1, 0, 0}};
    other.lightmapUv[2] = {1, 1};
    other.colour[0] = Rgba8{55};
    const Vertex mixed = mixVertices({}, other, 0.25F);
    EXPECT_EQ(mixed.position, Vec3(1, 0, 0));
    EXPECT_EQ(mixed.lightmapUv[2], Vec2(0.25F));
    EXPECT_EQ(mixed.colour[0], Rgba8(205));
    EXPECT_FLOAT_EQ(glm::length(mixed.normal), 1);
}

} // namespace
} // namespace q3kiln::test
