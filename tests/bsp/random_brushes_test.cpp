#include "bsp/level/level_queries.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "tests/support/random_brush.h"

#include <gtest/gtest.h>

#include <map>

namespace q3kiln::test {
namespace {

/// Whether each edge of a triangle is the edge of exactly one other, which runs it the other way.
bool isClosed(const Level& level) {
    using Point = std::array<float, 3>;
    std::map<std::pair<Point, Point>, int> edges;
    for (const Surface& surface : level.surfaces) {
        const auto point = [&](std::size_t corner) {
            const Vec3& p = surface.vertices[surface.indices[corner]].position;
            return Point{p.x, p.y, p.z};
        };
        for (std::size_t i = 0; i < surface.indices.size(); ++i)
            ++edges[{point(i), point(i % 3 == 2 ? i - 2 : i + 1)}];
    }
    return !edges.empty() && std::ranges::all_of(edges, [&](const auto& edge) {
        return edge.second == 1 && edges.contains({edge.first.second, edge.first.first});
    });
}

TEST(RandomBrushes, ApartTheyGiveClosedSurfacesThatFaceOutward) {
    Game game;
    for (int seed = 0; seed < 20; ++seed) {
        std::mt19937 random(seed);
        const DVec3 place = glm::round(randomVector(random) * (seed % 2 * 16000.0));
        const Room around{place - 256.0, place + 256.0};
        const RandomBrush solid(random, place + randomVector(random) * 32.0, 4 + 3 * seed, seed % 3 == 0);
        const Level level = game.compile(world(room(around) + solid.text) + playerStart(place + 240.0)).level;
        EXPECT_TRUE(isClosed(level)) << "seed " << seed;
        for (const Surface& surface : level.surfaces) {
            for (const Vertex& vertex : surface.vertices) {
                if (largest(glm::abs(DVec3(vertex.position) - place)) > 255)
                    continue;
                ASSERT_NEAR(solid.distanceTo(vertex.position), 0, 0.01) << "seed " << seed;
                ASSERT_NEAR(solid.distanceTo(vertex.position + vertex.normal), 1, 0.01) << "seed " << seed;
            }
        }
    }
}

TEST(RandomBrushes, OverlappingOnesAreSolidJustWhereOneOfThemIs) {
    Game game;
    int inside = 0;
    for (int seed = 0; seed < 10; ++seed) {
        std::mt19937 random(seed);
        std::vector<RandomBrush> solids;
        std::string text = room({DVec3{-256}, DVec3{256}});
        for (int i = 0; i < 6; ++i)
            text += solids.emplace_back(random, randomVector(random) * 80.0, 16 + 8 * i, i % 3 == 0).text;
        const Level level =
            decodeBsp(encodeBsp(game.compile(world(text) + playerStart(DVec3{250})).level), "a.bsp", game.diagnostics);
        for (int sample = 0; sample < 400; ++sample) {
            const DVec3 point = randomVector(random) * 120.0;
            double distance = 1;
            for (const RandomBrush& solid : solids)
                distance = std::min(distance, solid.distanceTo(point));
            if (std::abs(distance) < 0.05)
                continue;
            inside += distance < 0 ? 1 : 0;
            ASSERT_EQ((contentsAt(level, point) & contents::kSolid) != 0, distance < 0) << "seed " << seed;
            ASSERT_TRUE(distance < 0 || level.leaves[leafAt(level, point)].cluster >= 0) << "seed " << seed;
        }
    }
    EXPECT_GT(inside, 200);
}

} // namespace
} // namespace q3kiln::test
