#include "tests/light/lit_level.h"

namespace q3kiln::test {
namespace {

struct Leaks : testing::Test {
    Leaks() { game.addShader("test/sky", "surfaceparm sky\nsurfaceparm nolightmap\nq3map_sun 1 1 1 200 20 45"); }

    /// A closed hut of 8-unit detail walls, whose floor runs from `min` to `max`.
    static std::string hut(const DVec2& min, const DVec2& max) {
        const DVec2 low = min - 8.0;
        const DVec2 high = max + 8.0;
        const auto wall = [](const DVec2& from, const DVec2& to, double bottom, double top) {
            return box({from, bottom}, {to, top}, "test/grey", true);
        };
        return wall(low, {min.x, high.y}, 0, 96) + wall({max.x, low.y}, high, 0, 96) +
               wall({min.x, low.y}, {max.x, min.y}, 0, 96) + wall({min.x, max.y}, {max.x, high.y}, 0, 96) +
               wall(low, high, 96, 104);
    }
    /// A quarter cylinder of radius 64 around the origin that faces +X +Y.
    static std::string quarterCylinder(double top) {
        std::vector<DVec3> points;
        for (const double z : {0.0, top / 2, top})
            points.insert(points.end(), {{64, 0, z}, {64, 64, z}, {0, 64, z}});
        return patch(3, points);
    }

    Game game;
};

TEST_F(Leaks, AThinWallKeepsItsFarSideBlack) {
    for (const bool detail : {false, true}) {
        for (const float sampleSize : {16.0F, 1.0F}) {
            const double half = sampleSize == 1 ? 48 : 256;
            const std::string wall = box({2, -half, 0}, {10, half, half}, "test/grey", detail);
            const Level level = bake(game,
                                     world(room({{-half, -half, 0}, {half, half, half}}) + wall) +
                                         playerStart({30, 0, 24}) + light({-24, 0, 24}),
                                     {.quality = Quality::Draft, .sampleSize = sampleSize, .filter = true});
            const auto end = static_cast<float>(half);
            EXPECT_LT(floorRange(level, {10, -end}, {40, end}, end / 24).y, 0.5) << detail << " " << sampleSize;
            EXPECT_GT(floorRange(level, {-2, -32}, {1.9F, 32}).x, 100) << detail << " " << sampleSize;
            for (const float z : {0.5F, end / 2, end - 0.5F})
                EXPECT_LT(lightAt(level, {10.5F, end, z}, {0, -1, 0}).r, 0.5);
            EXPECT_LT(lightAt(level, {10.5F, 0, end}, -kUp).r, 0.5);
        }
    }
}

TEST_F(Leaks, AKerbAndAPostHaveAShadowRightBehindThem) {
    const auto behind = [&](const std::string& obstacle) {
        const Level level = bake(game, world(room() + obstacle) + playerStart({60, 60, 24}) + light({-40, 0, 10}));
        EXPECT_GT(lightAt(level, {1.5F, 0, 0}).r, 200);
        return lightAt(level, {6.5F, 0, 0}).r;
    };
    EXPECT_LT(behind(box({2, -96, 0}, {6, 96, 12}, "test/grey", true)), 1);
    EXPECT_LT(behind(box({2, -12, 0}, {6, 12, 96}, "test/grey", true)), 1);
}

TEST_F(Leaks, AClosedHutIsBlackInsideAndHasNoFringeOutside) {
    const std::string map =
        world(room({.ceiling = "test/sky"}) + hut({-84, -84}, {-4, 12})) + playerStart({100, 100, 32});
    const Level bounced = bake(game, map, {});
    EXPECT_LT(floorRange(bounced, {-84, -84}, {-4, 12}).y, 0.5);
    EXPECT_EQ(gridAt(bounced, {-64, -64, 0}).directed[0], Rgb8{0});
    game.addShader("test/noon", "surfaceparm sky\nsurfaceparm nolightmap\nq3map_sun 1 1 1 200 45 80");
    const Level direct =
        bake(game, world(room({.ceiling = "test/noon"}) + hut({-84, -84}, {-4, 12})) + playerStart({100, 100, 32}));
    EXPECT_GT(floorRange(direct, {4, -60}, {20, 20}).x, 195);
    EXPECT_GT(floorRange(direct, {-60, 20}, {4, 36}).x, 195);
}

TEST_F(Leaks, ADiagonalWallDoesNotLeakEither) {
    const auto side = [](const DVec2& a, const DVec2& b) {
        return std::array<DVec3, 3>{DVec3{a, 0}, DVec3{a, 1}, DVec3{b, 0}};
    };
    const std::string wall = brush({side({-300, -205}, {300, 195}),
                                    side({300, 205}, {-300, -195}),
                                    side({260, 0}, {260, 1}),
                                    side({-260, 1}, {-260, 0}),
                                    {DVec3{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                                    {DVec3{0, 0, 256}, {0, 1, 256}, {1, 0, 256}}},
                                   "test/grey", true);
    const Level level = bake(game, world(room() + wall) + playerStart({0, -100, 32}) + light({0, -100, 64}), {});
    for (int x = -250; x <= 250; x += 7)
        EXPECT_LT(lightAt(level, {x, x * 2 / 3.0 + 5.2, 0}).r, 0.5) << x;
    EXPECT_GT(lightAt(level, {0, -5.2, 0}).r, 50);
}

TEST_F(Leaks, NorDoesARoundOne) {
    for (const int sides : {12, 16, 24, 32}) {
        const auto at = [&](double radius, int corner, double z) {
            const double angle = 2 * std::numbers::pi * corner / sides;
            return DVec3{radius * std::cos(angle), radius * std::sin(angle), z};
        };
        std::string wall;
        for (int side = 0; side < sides; ++side)
            wall += brush({{at(72, side, 0), at(72, side, 1), at(72, side + 1, 0)},
                           {at(64, side + 1, 0), at(64, side + 1, 1), at(64, side, 0)},
                           {at(64, side, 0), at(64, side, 1), at(72, side, 0)},
                           {at(72, side + 1, 0), at(72, side + 1, 1), at(64, side + 1, 0)},
                           {DVec3{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                           {DVec3{0, 0, 256}, {0, 1, 256}, {1, 0, 256}}},
                          "test/grey", true);
        const Level level = bake(game, world(room() + wall) + playerStart({200, 0, 32}) + light({150, 100, 100}) +
                                           light({-150, -100, 100}));
        float brightest = 0;
        for (int step = 0; step < 4 * sides; ++step)
            brightest =
                std::max(brightest,
                         lightAt(level, glm::mix(at(63.7, step / 4, 0), at(63.7, step / 4 + 1, 0), step % 4 / 4.0)).r);
        EXPECT_LT(brightest, 0.5) << sides;
    }
}

TEST_F(Leaks, NorAWallThatStandsOnAPatch) {
    const Level level = bake(game,
                             world(room() + flatPatch(256, 4) + box({1, -256, 0}, {9, 256, 256})) +
                                 playerStart({99, 0, 32}) + light({-99, 0, 99}),
                             {});
    for (const float x : {9.5F, 12.5F, 30.0F})
        EXPECT_LT(lightAt(level, {x, 5, 4}).r, 0.5) << x;
    EXPECT_GT(lightAt(level, {-20, 5, 4}).r, 100);
}

TEST_F(Leaks, ATwoSidedWallTakesNoLightThroughItsBrush) {
    game.addShader("test/both", "cull none");
    const std::string next = room({{288, -256, 0}, {512, 256, 256}, "test/sky", "test/sky", "test/sky"});
    const Level level =
        bake(game, world(room({.walls = "test/both"}) + next) + playerStart() + playerStart({400, 0, 32}), {});
    EXPECT_LT(lightAt(level, {256, 0, 100}, {-1, 0, 0}).r, 0.5);
}

TEST_F(Leaks, APatchHasNoDarkBandAtEitherEnd) {
    const std::string slabs = box({-256, -256, -16}, {256, 256, 0}) + box({-256, -256, 256}, {256, 256, 272});
    for (const std::string& shell : {room(), slabs}) {
        const Level level = bake(game, world(shell + quarterCylinder(256)) + playerStart({200, 0, 32}) +
                                           light({200, 200, 128}, 300, {{"spawnflags", "1"}, {"fade", "0.5"}}));
        const Vec3 outward = glm::normalize(Vec3{1, 1, 0});
        // 281.25 - 0.5 d, where d is 250 at the ends.
        for (const float z : {0.0F, 256.0F})
            EXPECT_NEAR(lightAt(level, {48, 48, z}, outward, 0, 1).r, 156, 2) << z;
        // The floor is not darkened by its luxels behind the patch.
        EXPECT_NEAR(lightAt(level, {49, 49, 0}).r, 156, 3);
        EXPECT_NEAR(lightAt(level, {61, 29, 0}).r, 153, 3);
    }
}

TEST_F(Leaks, ALuxelThatLiesOnAPatchIsBroughtOutInFront) {
    std::vector<DVec3> slanted;
    for (const double z : {0, 128, 256})
        slanted.insert(slanted.end(), {{96, -48, z}, {0, 0, z}, {-96, 48, z}});
    const Level level = bake(game, world(room() + patch(3, slanted)) + playerStart({200, 0, 32}) +
                                       light({100, 200, 128}, 300, {{"spawnflags", "1"}, {"fade", "0.5"}}));
    for (const float x : {-64, -32, 0, 32, 64})
        EXPECT_NEAR(lightAt(level, {x, 1 - x / 2, 0}).r, 152, 6) << x;
}

TEST_F(Leaks, AStyleAndFloodlightKeepToTheirOwnLayers) {
    const std::string map = world(room() + box({-4, -256, 0}, {4, 256, 256}), {{"_floodlight", "1 1 1 32 40"}}) +
                            playerStart({100, 0, 32}) + light({-128, 0, 201}, 300, {{"style", "5"}});
    const Level level = bake(game, map, {});
    EXPECT_NEAR(lightAt(level, {-128, 0, 0}, kUp, 0).r, lightAt(level, {128, 0, 0}, kUp, 0).r, 1.1);
    EXPECT_GT(lightAt(level, {128, 0, 0}, kUp, 0).r, 45);
    EXPECT_GT(lightAt(level, {-128, 0, 0}, kUp, 5).r, 60);
    for (const float x : {4.5F, 20.0F, 128.0F})
        EXPECT_LT(lightAt(level, {x, 0, 0}, kUp, 5).r, 0.5);
    EXPECT_EQ(gridAt(level, {-128, 0, 128}).styles[1], 5);
    EXPECT_EQ(gridAt(level, {128, 0, 128}).styles[1], kNoStyle);
}

TEST_F(Leaks, InventedLightsStayOnTheirOwnSide) {
    game.addShader("test/lamp", "q3map_surfacelight 5000\nq3map_lightRGB 1 1 1");
    const std::string wall = box({0, -256, 0}, {4, 256, 256}, "test/grey", true);
    // The lamp's backsplash would be 23 units in front of it, and the light's copies up to 64 away: beyond the wall.
    const Level level =
        bake(game,
             world(room() + wall + box({-16, -16, 16}, {-8, 16, 48}, "test/lamp", true)) + playerStart({100, 0, 32}) +
                 light({-8, 100, 64}, 300, {{"_deviance", "64"}, {"_samples", "16"}}),
             {});
    EXPECT_LT(floorRange(level, {4, -64}, {64, 160}, 8).y, 0.5);
    EXPECT_LT(lightAt(level, {4, 0, 32}, {1, 0, 0}).r, 0.5);
}

TEST_F(Leaks, AGridPointInAWallTakesTheDarkSide) {
    const Level level = bake(game, world(room() + box({-4, -256, 0}, {12, 256, 256})) + playerStart({100, 0, 32}) +
                                       light({-40, 0, 128}));
    EXPECT_EQ(gridAt(level, {0, 0, 128}).directed[0], Rgb8{0});
    EXPECT_EQ(gridAt(level, {-64, 0, 128}).directed[0], Rgb8{255});
    // The engine would skip a dark point with no ambient light.
    EXPECT_EQ(gridAt(level, {64, 0, 128}).ambient[0], Rgb8{1});
    // One that lies on the floor is in the open.
    EXPECT_GT(gridAt(level, {-64, 0, 0}).directed[0].r, 100);
}

} // namespace
} // namespace q3kiln::test
