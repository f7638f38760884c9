#include "tests/light/lit_level.h"

#include "light/survey/false_colour.h"
#include "light/survey/page_triangles.h"
#include "light/survey/texel_survey.h"

#include <gmock/gmock.h>

#include <numeric>

namespace q3kiln::test {
namespace {

constexpr Vec3 kMagenta{64, 0, 64};

int numberAt(const Level& level, const Vec3& point, const Vec3& normal = kUp) {
    return static_cast<int>(surfacesAt(level, point, normal).at(0).surface - level.surfaces.data());
}

/// The white cube, whose faces each have 17 x 17 luxels.
struct Cube : testing::Test {
    Level cube(const LightOptions& options, const std::string& brushes = "", const Keys& keys = {}) {
        return bake(game, world(room(shape) + brushes, keys) + playerStart({-100, -100, 32}) + light({0, 0, 128}),
                    options);
    }
    Game game;
    Room shape = whiteCube();
};

TEST(TexelsRead, AreThoseWithinOneTexelOfTheTriangle) {
    // Of the 5 x 5 box, the six texels with x + y > 5 are out of reach of the long edge, whichever way it turns.
    EXPECT_EQ(texelsRead({Vec2{0, 0}, {4, 0}, {0, 4}}, {16, 16}).size(), 19);
    EXPECT_EQ(texelsRead({Vec2{0, 0}, {0, 4}, {4, 0}}, {16, 16}).size(), 19);
    EXPECT_EQ(texelsRead({Vec2{2.5F}, Vec2{2.5F}, Vec2{2.5F}}, {16, 16}), (std::vector{34, 35, 50, 51}));
    EXPECT_EQ(texelsRead({Vec2{-90, 40}, {-80, 40}, {-80, 50}}, {16, 16}), std::vector{15 * 16});
}

TEST_F(Cube, EachFaceHasItsLuxelsAndARingOfPadding) {
    LightOptions options = directOnly();
    options.chartPadding = 1;
    const TexelSurvey survey = surveyTexels(cube(options));
    ASSERT_EQ(survey.surfaces.size(), 6);
    EXPECT_EQ(survey.pages.at(0).charts.size(), 6);
    for (const SurfaceTexels& face : survey.surfaces) {
        EXPECT_EQ(face.luxels, 17 * 17);
        EXPECT_NEAR(face.unused, 19 * 19 - 17 * 17, 1e-6);
        EXPECT_NEAR(face.luxelSize, 16, 1e-3);
        EXPECT_FALSE(face.overlapping || face.outOfRange || face.unmapped);
    }
}

TEST_F(Cube, ErrorsInOldChartsAreFoundAndColoured) {
    Level level = cube(directOnly());
    const int floor = numberAt(level, {0, 0, 0});
    const int ceiling = numberAt(level, {0, 0, 256}, -kUp);
    const int east = numberAt(level, {128, 0, 128}, {-1, 0, 0});
    const int west = numberAt(level, {-128, 0, 128}, {1, 0, 0});
    for (Vertex& vertex : level.surfaces[ceiling].vertices)
        vertex.lightmapUv = surfacesAt(level, {vertex.position.x, vertex.position.y, 0})[0].vertex.lightmapUv;
    for (Vertex& vertex : level.surfaces[east].vertices)
        vertex.lightmapUv[0].x += 1;
    for (Vertex& vertex : level.surfaces[west].vertices)
        vertex.lightmapUv[0] = Vec2{100.5F / 128};

    const TexelSurvey survey = surveyTexels(level);
    EXPECT_EQ(survey.pages[0].overlapping.size(), 17 * 17);
    EXPECT_EQ(survey.surfaces[floor].luxels, 17 * 17 / 2.0);
    for (int face = 0; face < 6; ++face) {
        EXPECT_EQ(survey.surfaces[face].overlapping, face == floor || face == ceiling);
        EXPECT_EQ(survey.surfaces[face].outOfRange, face == east);
        EXPECT_EQ(survey.surfaces[face].unmapped, face == west);
    }

    Lighting lighting;
    paintFalseColour(level, lighting, DebugLight::Errors, game.diagnostics);
    EXPECT_TRUE(isNear(lightAt(level, {0, 0, 0}), {64, 32, 0}, 0.1F));
    EXPECT_TRUE(isNear(lightAt(level, {128, 0, 128}, {-1, 0, 0}), {0, 64, 0}, 0.1F));
    EXPECT_TRUE(isNear(lightAt(level, {-128, 0, 128}, {1, 0, 0}), kMagenta, 0.1F));
    // Halfway between a square of 32 and one of 24, on a wall that is shaded by half.
    EXPECT_TRUE(isNear(lightAt(level, {8, 128, 128}, {0, -1, 0}), Vec3{14}, 0.1F));
    EXPECT_EQ(lighting.lightmaps.size(), level.lightmaps.size());
}

TEST_F(Cube, OurOwnChartsHaveNoErrors) {
    const std::string brushes = box({-60, 3, 0}, {70, 11, 90}, "test/grey", true) + flatPatch(40, 150);
    const Level level = cube({.debug = DebugLight::Errors}, brushes);
    EXPECT_THAT(game.messages(), testing::HasSubstr("0 overlapping (orange), 0 out of range (green), 0 unmapped"));
    const Vec2 range = floorRange(level, {-128, -128}, {128, 3});
    EXPECT_GT(range.x, 23.5);
    EXPECT_LT(range.y, 32.5);
}

TEST_F(Cube, AlbedoIsWhatASurfaceReflectsWhateverTheLight) {
    game.addTexture("test/red", Image(8, 8, {255, 102, 0, 255}));
    shape.floor = "test/red";
    const Level level = cube({.bounces = 0, .tone = {.gamma = 2}, .debug = DebugLight::Albedo}, "",
                             {{"_minlight", "90"}, {"_ambient", "20"}});
    // 64 x 0.5515 x (1, 0.4, 0)
    EXPECT_TRUE(isNear(lightAt(level, {0, 0, 0}), {35, 14, 0}, 0.1F));
    EXPECT_TRUE(isNear(lightAt(level, {0, 0, 256}, -kUp), Vec3{35}, 0.1F));
    EXPECT_TRUE(isNear(lightAt(cube({.lightmaps = false, .debug = DebugLight::Albedo}), {0, 0, 0}), {35, 14, 0}, 0.1F));
}

TEST_F(Cube, OcclusionIsWhiteInTheOpenAndHalfAtTheFootOfAWall) {
    EXPECT_NEAR(lightAt(cube({.dirt = DirtOptions{.depth = 64}, .debug = DebugLight::Occlusion}), {0, 0, 0}).r, 64,
                0.1);
    // A lone wall stops half of the rays, at distances that are small beside this depth.
    const std::string corner = box({-512, -512, -16}, {512, 512, 0}) + box({0, -512, 0}, {16, 512, 512});
    const Level level = bake(game, world(corner) + playerStart({-100, 0, 32}),
                             {.sampleSize = 32, .dirt = DirtOptions{.depth = 8192}, .debug = DebugLight::Occlusion});
    EXPECT_NEAR(lightAt(level, {0, 0, 0}).r, 32, 2);
}

TEST_F(Cube, DensityHasAColourForEachSizeOfLuxel) {
    // Halfway between a square of 64 and one of 48.
    for (const auto& [size, colour] : {std::pair{8.0F, Vec3{56, 56, 0}}, {16, {0, 56, 0}}, {64, {0, 0, 56}}})
        EXPECT_TRUE(
            isNear(lightAt(cube({.sampleSize = size, .debug = DebugLight::Density}), {size / 2, 0, 0}), colour, 0.1F));
}

TEST_F(Cube, UnusedTexelsAreMagentaAndTheLightStays) {
    const Level level = cube({.bounces = 0, .debug = DebugLight::Unused});
    EXPECT_EQ(std::ranges::count(level.lightmaps.at(0).pixels, Rgba8(kMagenta, 255)), 128 * 128 - 6 * 17 * 17);
    EXPECT_EQ(lightAt(level, {128, 128, 0}), lightAt(cube(directOnly()), {128, 128, 0}));
}

TEST_F(Cube, AResidentBakerMakesDebugBakesAndThenLightAgain) {
    const Level level = game.compile(world(room(shape)) + playerStart() + light({0, 0, 128})).level;
    const auto assets = std::make_shared<const Assets>(game.assets());
    Baker baker;
    const Level lit = baker.bake(level, assets, directOnly(), game.diagnostics).level;
    EXPECT_NEAR(lightAt(baker.bake(level, assets, {.debug = DebugLight::Albedo}, game.diagnostics).level, {}).r, 35,
                0.1);
    EXPECT_TRUE(baker.bake(level, assets, directOnly(), game.diagnostics).level == lit);
}

TEST_F(Cube, TimeFollowsTheWorkAndNotTheArea) {
    // Two rooms alike, of which one has all the lights. Its floor needs two pages, so it is split.
    std::string map = world(room({{-256, -256, 0}, {256, 256, 64}}) + room({{3840, -256, 0}, {4352, 256, 64}})) +
                      playerStart() + playerStart({4096, 0, 32});
    for (int number = 0; number < 40; ++number)
        map += light({number * 10 - 200, 0, 48}, 100);
    const Level level = game.compile(map).level;
    LightOptions options{.quality = Quality::Final, .sampleSize = 8, .pageSize = 64, .bounces = 0};
    const Baked plain = bakeLight(level, game.assets(), options, game.diagnostics);
    options.timed = true;
    const Baked timed = bakeLight(level, game.assets(), options, game.diagnostics);
    EXPECT_TRUE(plain.level == timed.level);
    EXPECT_TRUE(plain.times.givenSurfaces.empty());

    const BakeTimes& times = timed.times;
    EXPECT_GT(times.givenSurfaces[numberAt(level, {0, 0, 0})], 3 * times.givenSurfaces[numberAt(level, {4096, 0, 0})]);
    const double all = std::reduce(times.givenSurfaces.begin(), times.givenSurfaces.end());
    EXPECT_GT(times.litSurfaces.size(), times.givenSurfaces.size());
    EXPECT_NEAR(std::reduce(times.litSurfaces.begin(), times.litSurfaces.end()), all, 1e-9);
    EXPECT_GT(std::ranges::min(times.litSurfaces), 0);
    EXPECT_GT(times.grid, 0);
}

} // namespace
} // namespace q3kiln::test
