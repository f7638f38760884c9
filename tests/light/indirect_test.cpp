#include "tests/light/lit_level.h"

#include "core/parallel.h"
#include "q3kiln/bsp/file/bsp_file.h"

namespace q3kiln::test {
namespace {

constexpr float kWhite = 140.625F / 255;

struct Indirect : testing::Test {
    Level cube(const Keys& keys, const LightOptions& options, const std::string& entities = "",
               const std::string& brushes = "") {
        return bake(game, world(room(shape) + brushes, keys) + playerStart({-100, -100, 32}) + entities, options);
    }
    Game game;
    Room shape = whiteCube();
};

TEST_F(Indirect, AmbientBouncesOnce) {
    const Level level = cube({{"_ambient", "100"}}, {.bounces = 1, .grid = {.bounce = false}});
    EXPECT_TRUE(isNear(lightAt(level, {0, 0, 0}), Vec3{155}, 0.1F));
    EXPECT_EQ(gridAt(level, {0, 0, 128}).ambient[0], Rgb8{100});
    EXPECT_EQ(gridAt(level, {0, 0, 128}).directed[0], Rgb8{0});
}

TEST_F(Indirect, AmbientBouncesEightTimesEvenlyAtEveryQuality) {
    for (const Quality quality : {Quality::Draft, Quality::Normal, Quality::Final}) {
        const Level level = cube({{"_ambient", "50"}}, {.quality = quality, .bounces = 8, .grid = {.bounce = false}});
        // 50 (1 - r^9) / (1 - r) = 110.9, right into the corners.
        const Vec2 range = floorRange(level, Vec2{-128}, Vec2{128}, 16);
        EXPECT_NEAR(range.x, 110, 0.1);
        EXPECT_NEAR(range.y, 110, 0.1);
        EXPECT_EQ(gridAt(level, {0, 0, 128}).ambient[0], Rgb8{50});
    }
}

TEST_F(Indirect, ABrightSpotLeavesNoBlotchesOnFineLuxels) {
    shape = {{-256, -256, 0}, {256, 256, 256}, "test/white", "test/white", "test/white"};
    const Level level = cube({}, {.sampleSize = 6, .bounces = 1, .bounceOnly = true, .grid = {.enabled = false}},
                             light({232, 0, 128}, 2000));
    // How far the wall across from the lamp departs from a straight line over 48 units, as a share of its light.
    const auto at = [&](int y, int z) { return lightAt(level, Vec3(-256, y, z), {1, 0, 0}).r; };
    float bends = 0;
    float sum = 0;
    for (int z = 64; z <= 192; z += 16) {
        for (int y = -160; y <= 160; y += 16) {
            bends += std::abs(at(y, z) - (at(y - 24, z) + at(y + 24, z)) / 2);
            sum += at(y, z);
        }
    }
    EXPECT_GT(sum / (9 * 21), 10);
    EXPECT_LT(bends / sum, 0.015);
}

TEST_F(Indirect, ThePathTracerAgrees) {
    const Level level =
        cube({{"_ambient", "50"}},
             {.quality = Quality::Reference, .sampleSize = 128, .bounces = 8, .grid = {.enabled = false}});
    EXPECT_NEAR(lightAt(level, {0, 0, 0}).r, 110.4, 2);
}

TEST_F(Indirect, BounceReachesTheGridAndVertices) {
    game.addShader("test/plain", "surfaceparm nolightmap\nq3map_lightimage textures/test/white");
    shape.floor = "test/plain";
    const Level level = cube({{"_ambient", "100"}}, {.bounces = 1});
    EXPECT_NEAR(lightAt(level, {0, 0, 0}).r, 155, 0.1);
    EXPECT_NEAR(lightAt(level, {0, 0, 256}, -kUp).r, 155, 0.1);
    // From all round: directed is the light on a surface, and a quarter of the other three quarters is ambient.
    EXPECT_NEAR(gridAt(level, {0, 0, 128}).directed[0].r, 100 * kWhite, 2);
    EXPECT_NEAR(gridAt(level, {0, 0, 128}).ambient[0].r, 100 + 75 * kWhite, 2);
}

TEST_F(Indirect, BounceTakesTheColourOfTheTexture) {
    game.addTexture("test/orange", Image(8, 8, Rgba8{255, 102, 0, 255}));
    game.addTexture("test/black", Image(8, 8, Rgba8{0, 0, 0, 255}));
    shape.walls = "test/black";
    shape.ceiling = "test/orange";
    LightOptions options{.quality = Quality::Final, .bounces = 1, .bounceOnly = true};
    // The ceiling's form factor from the middle of the floor is 0.2409.
    const float reflected = 250 * kWhite * 0.2409F;
    EXPECT_TRUE(
        isNear(lightAt(cube({{"_ambient", "250"}}, options), {0, 0, 0}) + 0.5F, Vec3(1, 0.4F, 0) * reflected, 1.5F));
    options.bounceColourRatio = 0;
    EXPECT_TRUE(isNear(lightAt(cube({{"_ambient", "250"}}, options), {0, 0, 0}) + 0.5F, Vec3(reflected * 1.4F / 3), 1));
}

TEST_F(Indirect, APatchReflectsEvenIfItCastsNoShadow) {
    game.addTexture("test/black", Image(8, 8, Rgba8{0, 0, 0, 255}));
    shape.floor = "test/black";
    const Level level =
        cube({{"_ambient", "100"}}, {.patchShadows = false, .bounces = 1}, "", flatPatch(128, 4, "test/white"));
    EXPECT_NEAR(lightAt(level, {0, 0, 256}, -kUp).r, 155, 0.1);
}

TEST_F(Indirect, BounceOnlyLeavesNothingElseAndNoGridKeepsTheOldOne) {
    const Level level = cube({{"_ambient", "100"}}, {.bounces = 0, .bounceOnly = true}, light({0, 0, 201}));
    EXPECT_NEAR(lightAt(level, {0, 0, 0}).r, 0, 0.1);
    EXPECT_EQ(gridAt(level, {0, 0, 128}).directed[0], Rgb8{0});
    EXPECT_TRUE(bakeLight(level, game.assets(), {.grid = {.enabled = false}}, game.diagnostics).level.grid ==
                level.grid);
}

TEST_F(Indirect, GlassColoursBouncedLight) {
    game.addTexture("test/pane", Image(8, 8, Rgba8{255, 0, 255, 255}));
    game.addShader("test/glass", "surfaceparm lightfilter\nq3map_lightimage textures/test/pane");
    const Level level =
        cube({{"_ambient", "100"}}, {.bounces = 1}, "", box({-128, -128, 4}, {128, 128, 8}, "test/glass"));
    EXPECT_TRUE(isNear(lightAt(level, {0, 0, 0}), {155, 100, 155}, 0.1F));
}

TEST_F(Indirect, DirtDarkensCornersButNotUnderTheSky) {
    const LightOptions dirty{.bounces = 0, .dirt = DirtOptions{.depth = 64}};
    const Level level = cube({{"_ambient", "100"}}, dirty);
    EXPECT_NEAR(lightAt(level, {0, 0, 0}).r, 100, 0.1);
    // At the foot of a wall, half the rays end at once. The filter takes in a luxel further out.
    EXPECT_NEAR(lightAt(level, {128, 0, 0}).r, 60, 10);
    game.addShader("test/sky", "surfaceparm sky\nsurfaceparm nolightmap");
    shape.walls = "test/sky";
    EXPECT_NEAR(lightAt(cube({{"_ambient", "100"}}, dirty), {128, 0, 0}).r, 100, 0.1);
}

TEST_F(Indirect, FloodlightFollowsOpenness) {
    EXPECT_TRUE(
        isNear(lightAt(cube({{"_floodlight", "1 0.5 0 64 100"}}, directOnly()), {0, 0, 0}), {100, 50, 0}, 0.1F));
    // Under a ceiling 63 above the samples, the four rings run 63 / cos of 11, 33, 55 and 77 degrees: 132 on average.
    shape = {{-1024, -1024, 0}, {1024, 1024, 64}};
    LightOptions coarse = directOnly();
    coarse.sampleSize = 256;
    EXPECT_NEAR(lightAt(cube({{"_floodlight", "1 1 1 512 200"}}, coarse), {0, 0, 0}).r, 200 * 132.0 / 512, 5);
}

TEST_F(Indirect, TheBytesAreTheSameOnAnyNumberOfThreads) {
    game.addShader("test/sky",
                   "surfaceparm sky\nsurfaceparm nolightmap\nq3map_sunExt 1 1 1 90 30 50 3 4\nq3map_skylight 40 3");
    game.addShader("test/glow", "q3map_surfacelight 900\nq3map_lightRGB 1 0.5 0.2\nq3map_lightsubdivide 16");
    shape.ceiling = "test/sky";
    const std::string brushes =
        box({-60, 3, 0}, {70, 11, 90}, "test/grey", true) + box({30, -80, 0}, {60, -50, 40}, "test/glow", true);
    const auto bytesOn = [&](int threads) {
        std::string bytes;
        withThreads(threads, [&] {
            bytes = encodeBsp(
                cube({}, {.dirt = DirtOptions{}, .deluxe = Deluxe::WorldSpace}, light({-50, 60, 70}), brushes));
        });
        return bytes;
    };
    const std::string one = bytesOn(1);
    EXPECT_TRUE(one == bytesOn(2));
    EXPECT_TRUE(one == bytesOn(8));
}

} // namespace
} // namespace q3kiln::test
