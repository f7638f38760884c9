#include "bsp/compile/unwrap/unwrap_memory.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <random>

namespace q3kiln::test {
namespace {

constexpr int kCells = 6;
using Corners = std::vector<UnwrapCorner>;
using Shape = std::function<DVec3(int column, int row)>;

/// A smooth grid of triangles.
Corners gridOver(const Shape& shape) {
    Corners corners;
    for (int row = 0; row < kCells; ++row)
        for (int column = 0; column < kCells; ++column)
            for (const IVec2& step : {IVec2{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}})
                corners.push_back({.point = (row + step.y) * (kCells + 1) + column + step.x,
                                   .position = shape(column + step.x, row + step.y),
                                   .shadeAngle = 80});
    return corners;
}

DVec3 cylinder(int column, int row) {
    return {40 * std::cos(0.5 * column), 40 * std::sin(0.5 * column), 16.0 * row};
}

DVec3 cone(int column, int row) {
    return DVec3(std::cos(0.5 * column), std::sin(0.5 * column), 1.5) * (20.0 + 10 * row);
}

DVec3 pleats(int column, int row) {
    return {16.0 * column, 12.0 * row + 3 * column, 9.0 * (column % 2)};
}

/// The greatest factor by which an edge grows or shrinks.
double worstStretch(const Corners& corners, const std::function<DVec2(int corner)>& placeOf) {
    double worst = 1;
    for (int edge = 0; edge < std::ssize(corners); ++edge) {
        const int end = FlatMesh::next(edge);
        const double factor =
            glm::distance(placeOf(edge), placeOf(end)) / glm::distance(corners[edge].position, corners[end].position);
        worst = std::max({worst, factor, 1 / factor});
    }
    return worst;
}

/// The cylinder, laid out as a grid of squares of the wrong width, with each point up to `jitter` out of place.
struct Misshapen {
    Misshapen(unsigned seed, double jitter) {
        std::mt19937 random(seed);
        const auto noise = [&] { return jitter * (static_cast<double>(random() % 2001) / 1000 - 1); };
        std::map<int, DVec2> places;
        for (int corner = 0; corner < std::ssize(corners); ++corner) {
            const auto [row, column] = std::div(corners[corner].point, kCells + 1);
            mesh.uv[corner] =
                places.try_emplace(corners[corner].point, DVec2{16 * column + noise(), 16 * row + noise()})
                    .first->second;
        }
        std::iota(triangles.begin(), triangles.end(), 0);
    }

    double stretch() const {
        return worstStretch(corners, [&](int corner) { return mesh.uv[corner]; });
    }

    Corners corners = gridOver(cylinder);
    FlatMesh mesh{corners};
    std::vector<int> triangles = std::vector<int>(mesh.triangleCount());
};

// Charts begin as projections, which shorten lengths by up to a fifth, and are relaxed for a fixed number of rounds.
TEST(Unwrap, ADevelopableMeshUnfoldsIntoOneChartWithItsLengthsKept) {
    for (const auto shape : {cylinder, cone, pleats}) {
        const Corners corners = gridOver(shape);
        const std::vector<ChartPoint> points = unwrap(corners, {.method = Charting::Method::Unwrap});
        EXPECT_NEAR(worstStretch(corners, [&](int corner) { return DVec2(points[corner].uv); }), 1, 2e-3);
        std::map<int, ChartPoint> byPoint;
        for (std::size_t corner = 0; corner < corners.size(); ++corner)
            EXPECT_EQ(byPoint.try_emplace(corners[corner].point, points[corner]).first->second, points[corner]);
    }
}

TEST(Unwrap, ADomeStretchesButWithinItsLimit) {
    const Corners corners =
        gridOver([](int column, int row) { return 50.0 * glm::normalize(DVec3(column - 3, row - 3, 4)); });
    const std::vector<ChartPoint> points = unwrap(corners, {.method = Charting::Method::Unwrap, .stretch = 1.1F});
    const double stretch = worstStretch(corners, [&](int corner) { return DVec2(points[corner].uv); });
    EXPECT_GT(stretch, 1.001);
    EXPECT_LT(stretch, 1.1002);
}

TEST(Unwrap, OneRelaxingUndoesAPureStretch) {
    Misshapen flat(0, 0);
    EXPECT_NEAR(flat.stretch(), 80 * std::sin(0.25) / 16, 1e-9);
    flat.mesh.relax(flat.triangles);
    EXPECT_NEAR(flat.stretch(), 1, 1e-4);
}

TEST(Unwrap, RelaxingFindsTheTrueShapeAndHoldsAPinnedVertex) {
    for (unsigned seed = 0; seed < 5; ++seed) {
        Misshapen flat(seed, 3);
        const DVec2 held = flat.mesh.uv[0];
        const std::vector pinned{flat.mesh.vertex(0)};
        EXPECT_GT(flat.stretch(), 1.4);
        for (int round = 0; round < 10; ++round)
            flat.mesh.relax(flat.triangles, pinned);
        EXPECT_NEAR(flat.stretch(), 1, 1e-3) << seed;
        EXPECT_EQ(flat.mesh.uv[0], held);
    }
}

TEST(Unwrap, ShowsTheProgressOfALargeMeshAndRemembersIt) {
    Corners corners;
    for (int copy = 0; copy < 30; ++copy) {
        for (UnwrapCorner corner : gridOver(cylinder)) {
            corner.point += copy * (kCells + 1) * (kCells + 1);
            corners.push_back(corner);
        }
    }
    Diagnostics diagnostics;
    int reports = 0;
    diagnostics.onProgress = [&](const ProgressReport&) { ++reports; };
    UnwrapMemory memory;
    const auto worksAgain = [&](float stretch) {
        reports = 0;
        EXPECT_EQ(memory.unwrapped(corners, {Charting::Method::Unwrap, stretch}, &diagnostics).size(), corners.size());
        memory.forgetUnused();
        return reports > 20;
    };
    EXPECT_TRUE(worksAgain(1.25F));
    EXPECT_FALSE(worksAgain(1.25F));
    EXPECT_TRUE(worksAgain(2));
    EXPECT_TRUE(worksAgain(1.25F));
}

} // namespace
} // namespace q3kiln::test
