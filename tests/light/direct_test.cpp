#include "tests/light/lit_level.h"

#include "bsp/level/level_queries.h"

#include <gmock/gmock.h>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;

constexpr Vec3 kFloor{0};
constexpr Vec3 kMiddle{0, 0, 128};
constexpr DVec3 kLamp{0, 0, 201};

struct Direct : testing::Test {
    Level cube(const std::string& entities, const LightOptions& options = directOnly(), const Keys& keys = {},
               const std::string& brushes = "") {
        return bake(game, world(room(shape) + brushes, keys) + playerStart({-100, -100, 32}) + entities, options);
    }
    static void expectRow(const Level& level, const Vec3& floor, const Vec3& ambient, const Vec3& directed,
                          float tolerance = 0.1F) {
        EXPECT_TRUE(isNear(lightAt(level, kFloor), floor, tolerance));
        EXPECT_TRUE(isNear(gridAt(level, kMiddle).ambient[0], ambient, tolerance));
        EXPECT_TRUE(isNear(gridAt(level, kMiddle).directed[0], directed, tolerance));
    }
    void sky(const std::string& directives) {
        game.addShader("test/sky", "surfaceparm sky\nsurfaceparm nolightmap\n" + directives);
        shape.ceiling = "test/sky";
    }
    static std::string aimedAt(const std::string& origin) {
        return entity("info_null", {{"targetname", "aim"}, {"origin", origin}});
    }

    Game game;
    Room shape = whiteCube();
};

TEST_F(Direct, PointLight) {
    const Level level = cube(light(kLamp));
    expectRow(level, Vec3{56}, Vec3{1}, Vec3{255});
    EXPECT_TRUE(isNear(gridDirection(gridAt(level, kMiddle)), kUp, 0.03F));
    // 7500 * 300 * cos / d^2, with d^2 = 200^2 + 96^2
    EXPECT_NEAR(lightAt(level, {96, 0, 0}).r, 41, 0.1);
}

TEST_F(Direct, LinearLight) {
    expectRow(cube(light(kLamp, 300, {{"spawnflags", "1"}})), Vec3{81}, Vec3{1}, Vec3{208});
    EXPECT_NEAR(lightAt(cube(light(kLamp, 300, {{"spawnflags", "1"}, {"fade", "0.5"}})), kFloor).r, 181, 0.1);
}

TEST_F(Direct, SpotLight) {
    const Level level = cube(light(kLamp, 300, {{"target", "aim"}}) + aimedAt("0 0 1"));
    expectRow(level, Vec3{56}, Vec3{1}, Vec3{255});
    // The cone is 80 units wide at the floor, and fades over its last 32: half of 48.6 at 64.
    EXPECT_NEAR(lightAt(level, {64, 0, 0}).r, 24, 0.1);
    EXPECT_NEAR(lightAt(level, {96, 0, 0}).r, 0, 0.1);
}

TEST_F(Direct, ColourIsNormalised) {
    expectRow(cube(light(kLamp, 300, {{"_color", ".2 .1 0"}})), {56, 28, 0}, Vec3{1}, {255, 127, 0});
}

TEST_F(Direct, ToneOptions) {
    LightOptions options = directOnly();
    options.tone = {.gamma = 2};
    expectRow(cube(light(kLamp), options), Vec3{119}, Vec3{1}, Vec3{255});
    options.tone = {.gamma = 2, .compensate = 4};
    expectRow(cube(light(kLamp), options), Vec3{29}, Vec3{1}, Vec3{82});
    options.tone = {.exposure = 200};
    expectRow(cube(light(kLamp), options), Vec3{62}, Vec3{1}, Vec3{224});
    options.tone = {.brightness = 2, .srgb = true};
    EXPECT_NEAR(lightAt(cube(light(kLamp), options), kFloor).r, 177, 0.1);
    options.tone = {.saturation = 0};
    EXPECT_TRUE(isNear(lightAt(cube(light(kLamp, 300, {{"_color", "1 0 0"}}), options), kFloor), Vec3{17}, 0.1F));
}

TEST_F(Direct, SurfaceLight) {
    game.addShader("test/glow", "q3map_surfacelight 100\nq3map_lightimage textures/test/white");
    shape.ceiling = "test/glow";
    expectRow(cube(""), Vec3{18}, Vec3{1}, Vec3{41});
}

TEST_F(Direct, Sun) {
    sky("q3map_sun 1 1 1 100 0 90");
    expectRow(cube(""), Vec3{100}, Vec3{1}, Vec3{100});
    EXPECT_NEAR(lightAt(cube("", directOnly(), {{"_noshadersun", "1"}}), kFloor).r, 0, 0.1);
}

TEST_F(Direct, SkyLight) {
    sky("q3map_skylight 100 4");
    shape.walls = "test/sky";
    // The rings of suns that define it give 54.02.
    expectRow(cube(""), Vec3{54}, Vec3{11}, Vec3{54}, 1.1F);
}

TEST_F(Direct, SunEntityShinesThroughAnySky) {
    sky("");
    const Level level = cube(light({0, 0, 200}, 80, {{"_sun", "1"}, {"target", "aim"}}) + aimedAt("-30 0 100"));
    EXPECT_NEAR(lightAt(level, kFloor).r, 76, 0.1);
    EXPECT_NEAR(lightAt(level, {96, 0, 0}).r, 0, 0.1);
}

TEST_F(Direct, TheVoidOfAnUnsealedLevelIsSky) {
    const std::string slab = box({-128, -128, -16}, {128, 128, 0});
    const Level level =
        bake(game, world(slab) + light({0, 0, 200}, 80, {{"_sun", "1"}, {"target", "aim"}}) + aimedAt("0 0 100"));
    EXPECT_NEAR(lightAt(level, kFloor).r, 80, 0.1);
}

TEST_F(Direct, AmbientAndMinimumLight) {
    expectRow(cube("", directOnly(), {{"_ambient", "40"}, {"_color", "1 0.5 0"}}), {40, 20, 0}, {40, 20, 0}, Vec3{0});
    const Level level = cube(light(kLamp), directOnly(), {{"_minlight", "45"}, {"_mingridlight", "9"}});
    expectRow(level, Vec3{56}, Vec3{9}, Vec3{255});
    EXPECT_NEAR(lightAt(level, {112, 112, 0}).r, 45, 0.1);
}

TEST_F(Direct, NegativeJuniorAndGridlessLights) {
    EXPECT_NEAR(lightAt(cube(light(kLamp) + light(kLamp, -100)), kFloor).r, 37, 0.1);
    expectRow(cube(entity("lightJunior", {{"origin", "0 0 201"}, {"light", "30"}})), Vec3{0}, Vec3{1}, Vec3{42});
    expectRow(cube(light(kLamp, 300, {{"spawnflags", "16"}})), Vec3{56}, Vec3{1}, Vec3{0});
}

TEST_F(Direct, WarnsOfLightsThatCannotWork) {
    cube(light({0, 0, -8}) + light(kLamp, 300, {{"target", "nobody"}}));
    EXPECT_THAT(game.messages(), HasSubstr("entity 2: this light is inside a brush"));
    EXPECT_THAT(game.messages(), HasSubstr("entity 3: no entity has the targetname \"nobody\""));
    cube("");
    EXPECT_THAT(game.messages(), HasSubstr("nothing gives light"));
}

TEST_F(Direct, ShadowEdgesAreSupersampled) {
    sky("q3map_sun 1 1 1 100 0 90");
    // The roof covers a quarter of the luxel at the origin.
    const std::string roof = box({4, -128, 100}, {128, 128, 108}, "test/white", true);
    LightOptions options = directOnly();
    options.supersampling = 4;
    EXPECT_NEAR(lightAt(cube("", options, {}, roof), kFloor).r, 75, 0.1);
    options.supersampling = 1;
    EXPECT_NEAR(lightAt(cube("", options, {}, roof), kFloor).r, 100, 0.1);
    options.filter = true;
    const Level filtered = cube("", options, {}, roof);
    EXPECT_NEAR(lightAt(filtered, kFloor).r, 75, 0.1);
    EXPECT_NEAR(lightAt(filtered, {16, 0, 0}).r, 25, 0.1);
}

TEST_F(Direct, WhatCastsShadows) {
    const auto under = [&](const std::string& brushes, const std::string& entities = "",
                           const LightOptions& options = directOnly()) {
        return lightAt(cube(light(kLamp) + entities, options, {}, brushes), kFloor).r;
    };
    const auto lid = [](const std::string& texture, bool detail = false) {
        return box({-64, -64, 96}, {64, 64, 104}, texture, detail);
    };
    EXPECT_NEAR(under(lid("test/white", true)), 0, 0.1);
    EXPECT_NEAR(under(lid("common/caulk")), 0, 0.1);
    EXPECT_NEAR(under(lid("common/caulk", true)), 56, 0.1);
    EXPECT_NEAR(under("", entity("func_door", {}, lid("test/white"))), 56, 0.1);
    EXPECT_NEAR(under("", entity("func_door", {{"_castShadows", "1"}}, lid("test/white"))), 0, 0.1);

    LightOptions options = directOnly();
    EXPECT_NEAR(under(flatPatch(64, 100), "", options), 0, 0.1);
    options.patchShadows = false;
    EXPECT_NEAR(under(flatPatch(64, 100), "", options), 56, 0.1);
}

TEST_F(Direct, ShadowGroups) {
    const auto onTable = [&](const std::string& receive, const std::string& cast) {
        const std::string table =
            entity("func_group", {{"_rs", receive}}, box({-32, -32, 0}, {32, 32, 16}, "test/white", true));
        const std::string lid =
            entity("func_group", {{"_cs", cast}}, box({-64, -64, 96}, {64, 64, 104}, "test/white", true));
        return lightAt(cube(light(kLamp) + table + lid), {0, 0, 16}).r;
    };
    EXPECT_NEAR(onTable("2", "2"), 0, 0.1);
    EXPECT_NEAR(onTable("2", "1"), 0, 0.1);
    EXPECT_NEAR(onTable("2", "3"), 66, 0.1);
    EXPECT_NEAR(onTable("-2", "1"), 66, 0.1);
    EXPECT_NEAR(onTable("0", "1"), 66, 0.1);
}

TEST_F(Direct, MasksAndGlassFilterLight) {
    game.addTexture("test/pane", Image(8, 8, Rgba8{255, 128, 0, 51}));
    game.addShader("test/mask", "surfaceparm alphashadow\nq3map_lightimage textures/test/pane");
    game.addShader("test/glass", "surfaceparm lightfilter\nq3map_lightimage textures/test/pane");
    const auto under = [&](const std::string& texture) {
        return lightAt(cube(light(kLamp), directOnly(), {}, box({-64, -64, 96}, {64, 64, 104}, texture)), kFloor);
    };
    // Light passes the top and the bottom of the brush.
    EXPECT_TRUE(isNear(under("test/mask"), Vec3{56.25F * 0.8F * 0.8F}, 1.01F));
    EXPECT_TRUE(isNear(under("test/glass"), {56, 14, 0}, 0.1F));
}

TEST_F(Direct, BacksplashLightsTheWallAroundALamp) {
    const auto besideLamp = [&](const std::string& name, const std::string& directive) {
        game.addShader(name, "q3map_surfacelight 2000\nq3map_lightRGB 1 1 1\n" + directive);
        return lightAt(cube("", directOnly(), {}, box({-16, -16, 0}, {16, 16, 0.5}, name, true)), {32, 32, 0}).r;
    };
    // 35% of 1500, times the form factor of a 32-unit square 22.5 above and 45 aside, which is 0.0297.
    EXPECT_NEAR(besideLamp("test/splash", "") - besideLamp("test/plain", "q3map_backsplash 0 0"), 15.6, 1.5);
}

TEST_F(Direct, FastDropsFaintPieces) {
    game.addShader("test/dim", "q3map_surfacelight 100\nq3map_lightRGB 1 1 1\nq3map_lightsubdivide 32");
    shape.ceiling = "test/dim";
    LightOptions options = directOnly();
    options.quality = Quality::Reference;
    EXPECT_NEAR(lightAt(cube("", options), kFloor).r, 18, 1.1);
    options.quality = Quality::Normal;
    EXPECT_NEAR(lightAt(cube("", options), kFloor).r, 18, 1.1);
    options.dropFaintDirect = true;
    EXPECT_NEAR(lightAt(cube("", options), kFloor).r, 0, 0.1);
}

TEST_F(Direct, ALargeEmitterShowsThroughAnOpeningAtEveryQuality) {
    sky("q3map_surfacelight 600\nq3map_lightRGB 1 1 1");
    shape.min = {-256, -256, 0};
    shape.max = {256, 256, 256};
    const auto slab = [](const DVec2& from, const DVec2& to) {
        return box({from, 128}, {to, 128.25}, "test/white", true);
    };
    const std::string roof = slab({-256, -256}, {-48, 256}) + slab({48, -256}, {256, 256}) +
                             slab({-48, -256}, {48, -48}) + slab({-48, 48}, {48, 256});
    // Points of the floor whose whole view through the opening is of the ceiling.
    std::vector<Vec3> points;
    for (int y = -144; y <= 144; y += 16)
        for (int x = -144; x <= 144; x += 16)
            points.emplace_back(x, y, 0);
    double expected = 0;
    for (const Vec3& point : points)
        for (int y = -44; y < 48; y += 8)
            for (int x = -44; x < 48; x += 8)
                expected += 450 * 64 * 127.125 * 127.125 /
                            (std::numbers::pi * std::pow(glm::distance(point, Vec3(x, y, 127.125)), 4));
    for (const auto& [quality, tolerance] :
         {std::pair{Quality::Draft, 0.03}, {Quality::Normal, 0.03}, {Quality::Final, 0.03}}) {
        const Level level = cube("", {.quality = quality, .bounces = 0}, {}, roof);
        double sum = 0;
        for (const Vec3& point : points)
            sum += lightAt(level, point).r + 0.5;
        EXPECT_NEAR(sum / expected, 1, tolerance);
    }
}

TEST_F(Direct, SkyLightKeepsToShadowGroups) {
    sky("q3map_skylight 100 4");
    const auto onTable = [&](const std::string& cast) {
        const std::string table =
            entity("func_group", {{"_rs", "-2"}}, box({-32, -32, 0}, {32, 32, 16}, "test/white", true));
        const std::string lid =
            entity("func_group", {{"_cs", cast}}, box({-96, -96, 32}, {96, 96, 40}, "test/white", true));
        return lightAt(cube(table + lid), {0, 0, 16}).r;
    };
    EXPECT_NEAR(onTable("-2"), 0, 0.1);
    EXPECT_GT(onTable("1"), 10);
}

TEST_F(Direct, ManyLightsAreSampledWithoutLoss) {
    std::string lights;
    float expected = 0;
    for (int number = 0; number < 100; ++number) {
        const DVec3 place(number % 10 * 20 - 90, number / 10 * 20 - 90, 201);
        lights += light(place, 12);
        expected += static_cast<float>(7500 * 12 * 200 / std::pow(glm::length(place - DVec3(0, 0, 1)), 3));
    }
    EXPECT_NEAR(lightAt(cube(lights), kFloor).r, expected, 2);
}

TEST_F(Direct, SmoothNormalsShadeAcrossAnEdge) {
    const std::string block = box({-32, -32, 0}, {32, 32, 64}, "test/white", true);
    const auto nearTopEdge = [&](float angle) {
        LightOptions options = directOnly();
        options.shadeAngle = angle;
        return lightAt(cube(light(kLamp, 100), options, {}, block), {32, 0, 64}).r;
    };
    // Flat, the cosine is 0.97. Smoothed, the normal there leans 45 degrees away from the light.
    EXPECT_NEAR(nearTopEdge(0), 37, 0.1);
    EXPECT_NEAR(nearTopEdge(100), 20, 2.5);
}

TEST_F(Direct, DeluxemapsPointAtTheLight) {
    LightOptions options = directOnly();
    options.deluxe = Deluxe::WorldSpace;
    const Level level = cube(light({96, 0, 97}), options);
    ASSERT_EQ(level.deluxemaps.size(), level.lightmaps.size());
    const SurfacePoint at = surfacesAt(level, kFloor).at(0);
    EXPECT_TRUE(
        isNear(bilinear(level.deluxemaps[at.surface->lightmap[0]], at.vertex.lightmapUv[0]), {218, 128, 218}, 1.1F));
}

} // namespace
} // namespace q3kiln::test
