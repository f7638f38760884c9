// The light of Quake, Quake 2 and Half-Life, each law in a tiny map with a worked value. A luxel lies one unit above
// its floor, so a light at a height of 101 is 100 away. In Quake a level is a quarter of a map's unit.

#include "tests/light/lit_level.h"

#include "bsp/lights/quake_lights.h"
#include "bsp/project/translate.h"
#include "light/level/level_options.h"
#include "light/settings/dialect_defaults.h"
#include "tests/support/error_text.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;

constexpr Vec3 kMiddle{0};

class QuakeLight : public testing::Test {
protected:
    QuakeLight() { game.addShader("test/sky", "surfaceparm sky\nsurfaceparm nolightmap"); }

    static std::string lamp(const DVec3& at, Keys keys, const std::string& classname = "light") {
        keys.emplace_back("origin", fmt::format("{} {} {}", at.x, at.y, at.z));
        return entity(classname, keys);
    }

    std::string mapOf(const std::string& entities, Keys keys = {}) const {
        keys.emplace_back("_dialect", dialectName);
        return world(room(shape) + brushes, keys) + playerStart({-200, -200, 32}) + entities;
    }

    LightOptions options() const {
        return withDialectDefaults({.quality = quality, .grid = {.enabled = false}}, dialect);
    }

    Level lit(const std::string& entities, const Keys& keys = {}) {
        return bake(game, mapOf(entities, keys), options());
    }

    /// The red light on the floor, under one light that far away.
    float under(double distance, const Keys& keys, const Keys& worldKeys = {}) {
        return lightAt(lit(lamp({0, 0, distance + 1}, keys), worldKeys), kMiddle).r;
    }

    void use(Dialect which, const std::string& name) {
        dialect = which;
        dialectName = name;
    }

    void openToTheSky() { shape.walls = shape.ceiling = "test/sky"; }

    Game game;
    Room shape{.max = {256, 256, 320}};
    std::string brushes;
    Dialect dialect = Dialect::Quake;
    std::string dialectName = "quake";
    Quality quality = Quality::Normal;
};

TEST_F(QuakeLight, AHeaderIsEnoughToReadALightInQuakesUnits) {
    const std::string text =
        "// Game: Quake\n// Format: Standard\n" + world(room()) + playerStart() + lamp({0, 0, 100}, {{"light", "300"}});
    const Map map = parseMap(text, "room.map", game.diagnostics);
    const Project project = findProject(map, game.add("maps/room.map", text), {}, game.diagnostics);
    const Assets assets = game.assets();
    const Level level =
        compileMap(translateMap(map, project, assets, game.diagnostics), assets, {}, game.diagnostics).level;
    const Baked baked = bakeLight(level, assets, withDialectDefaults({}, project.dialect), game.diagnostics);
    EXPECT_EQ(lightAt(baked.level, kMiddle), Vec3{50});
}

TEST_F(QuakeLight, EachDelayHasItsLaw) {
    EXPECT_NEAR(under(100, {}), 50, 1);                                 // (300 - 100) / 4
    EXPECT_EQ(under(300, {}), 0);                                       // 300 - 300
    EXPECT_NEAR(under(256, {{"delay", "1"}}), 37.5, 1);                 // 300 (128 / 256) / 4
    EXPECT_NEAR(under(256, {{"delay", "2"}}), 18.75, 1);                // 300 (128 / 256)^2 / 4
    EXPECT_NEAR(under(256, {{"delay", "3"}}), 75, 1);                   // 300 / 4
    EXPECT_NEAR(under(256, {{"delay", "5"}, {"light", "900"}}), 25, 1); // 900 (128 / 384)^2 / 4
    EXPECT_NEAR(under(256, {{"delay", "inverse2"}, {"light", "400"}}), 25, 1);
    EXPECT_EQ(under(100, {{"delay", "8"}}), 0);
    EXPECT_THAT(game.messages(), HasSubstr("delay must be from 0 to 5"));
}

TEST_F(QuakeLight, WaitDistAndFalloffChangeTheReach) {
    EXPECT_NEAR(under(100, {{"wait", "2"}}), 25, 1);                        // (300 - 200) / 4
    EXPECT_NEAR(under(100, {{"wait", "2"}}, {{"_dist", "0.25"}}), 62.5, 1); // (300 - 50) / 4
    EXPECT_NEAR(under(100, {{"wait", "-1"}}), 50, 1);
    EXPECT_NEAR(under(100, {{"_falloff", "400"}, {"wait", "9"}}), 56.25, 1);          // 300 (1 - 100 / 400) / 4
    EXPECT_NEAR(under(64, {{"delay", "5"}, {"wait", "2"}, {"light", "800"}}), 50, 1); // 800 (128 / 256)^2 / 4
}

TEST_F(QuakeLight, TheAngleScaleIsTheShareThatTheCosineChanges) {
    // 160 away, at a cosine of 0.6: (300 - 160) / 4 = 35, times 1 - a + 0.6 a.
    const auto aslant = [&](const Keys& keys, const Keys& worldKeys) {
        return lightAt(lit(lamp({128, 0, 97}, keys), worldKeys), kMiddle).r;
    };
    EXPECT_NEAR(aslant({}, {}), 28, 1);
    EXPECT_NEAR(aslant({}, {{"_anglescale", "1"}}), 21, 1);
    EXPECT_NEAR(aslant({{"_anglesense", "0"}}, {{"_anglescale", "1"}}), 35, 1);
}

TEST_F(QuakeLight, ALightThatIsLevelWithTheLuxelsGivesThemHalf) {
    EXPECT_NEAR(lightAt(lit(lamp({100, 0, 1}, {})), kMiddle).r, 25, 1);
}

TEST_F(QuakeLight, AColourIsNotNormalised) {
    const auto colour = [&](const Keys& keys) { return lightAt(lit(lamp({0, 0, 101}, keys)), kMiddle); };
    EXPECT_TRUE(isNear(colour({{"_color", "0.5 0.2 0"}}), {25, 10, 0}, 1));
    EXPECT_TRUE(isNear(colour({{"_color", "51 102 204"}}), {10, 20, 40}, 1));
    EXPECT_TRUE(isNear(colour({{"light", "255 51 0 500"}}), {100, 20, 0}, 1));
}

TEST_F(QuakeLight, RangeGammaAndMaxlightShapeTheSum) {
    EXPECT_NEAR(under(100, {}, {{"_range", "1"}}), 100, 1);
    EXPECT_NEAR(under(100, {}, {{"_gamma", "2"}}), 79.8, 1); // 255 sqrt(100 / 255) / 2
    EXPECT_NEAR(under(100, {}, {{"_maxlight", "60"}}), 30, 1);
    EXPECT_EQ(under(100, {{"light", "5000"}}), 127);
}

TEST_F(QuakeLight, ASpotFadesBetweenItsTwoWholeAngles) {
    // At 64 from the axis the cosine is 0.894, which is 0.38 of the way from cos 30 to cos 20: 100 * 0.38.
    const Keys law{{"delay", "3"}, {"light", "400"}, {"_anglescale", "0"}, {"angle", "60"}};
    const auto with = [&](const Keys& more) {
        Keys keys = law;
        keys.insert(keys.end(), more.begin(), more.end());
        return lit(lamp({0, 0, 129}, keys) + lamp({0, 0, 8}, {{"targetname", "Spot"}}, "info_null"));
    };
    const Level soft = with({{"mangle", "0 -90 0"}, {"_softangle", "40"}});
    EXPECT_NEAR(lightAt(soft, {32, 0, 0}).r, 100, 1);
    EXPECT_NEAR(lightAt(soft, {64, 0, 0}).r, 38.5, 1);
    const Level aimed = with({{"mangle", "0 90 0"}, {"target", "spot"}});
    EXPECT_NEAR(lightAt(aimed, {64, 0, 0}).r, 100, 1);
    // The edge runs through this luxel, at 74.
    EXPECT_NEAR(lightAt(aimed, {80, 0, 0}).r, 15, 8);
    EXPECT_EQ(lightAt(aimed, {96, 0, 0}).r, 0);
    EXPECT_NEAR(lightAt(with({}), {160, 0, 0}).r, 100, 1);
}

TEST_F(QuakeLight, CopiesShareTheLightUnlessItIsLinearOrAFloor) {
    EXPECT_NEAR(under(256, {{"delay", "1"}, {"_deviance", "4"}}), 37.5, 1);
    EXPECT_NEAR(under(100, {{"light", "120"}, {"_deviance", "1"}, {"_samples", "8"}}), 40, 2); // 8 (120 - 100) / 4
    EXPECT_NEAR(under(100, {{"delay", "4"}, {"_deviance", "4"}}), 75, 1);
}

TEST_F(QuakeLight, SunsComeFromTheSky) {
    openToTheSky();
    brushes = box({64, -64, 0}, {128, 64, 64});
    const Level noon = lit("", {{"_sunlight", "200"}});
    EXPECT_NEAR(lightAt(noon, kMiddle).r, 50, 1);
    EXPECT_NEAR(lightAt(noon, {64, 0, 32}, {-1, 0, 0}).r, 25, 1);
    // 200 (0.5 + 0.5 sin 30) / 4, and the shadow falls the way that the light travels.
    for (const Level& low : {lit("", {{"_sun2", "200"}, {"_sun2_mangle", "0 -30 0"}}),
                             lit(lamp({0, 0, 99}, {{"_sun", "1"}, {"light", "200"}, {"mangle", "0 -30 0"}}))}) {
        EXPECT_NEAR(lightAt(low, kMiddle).r, 37.5, 1);
        EXPECT_EQ(lightAt(low, {176, 0, 0}).r, 0);
    }
}

TEST_F(QuakeLight, OpenGroundGets78PercentOfTheUpperSky) {
    openToTheSky();
    EXPECT_NEAR(lightAt(lit("", {{"_sunlight2", "400"}}), kMiddle).r, 78, 1.5);
    EXPECT_NEAR(under(50, {{"_sunlight2", "1"}, {"light", "400"}}), 78, 1.5);
    EXPECT_EQ(lightAt(lit("", {{"_sunlight3", "400"}}), kMiddle).r, 0);
}

TEST_F(QuakeLight, FloorsRaiseAndDoNotAdd) {
    const Level level = lit(lamp({0, 0, 101}, {}), {{"light", "80"}, {"_minlight_color", "255 255 0"}});
    EXPECT_TRUE(isNear(lightAt(level, kMiddle), Vec3{50}, 1));
    EXPECT_TRUE(isNear(lightAt(level, {240, 240, 0}), {20, 20, 0}, 1));
    EXPECT_NEAR(under(100, {}, {{"_minlight", "80"}, {"_addmin", "1"}}), 70, 1);

    brushes = box({128, -256, 0}, {144, 200, 320});
    for (const Quality each : {Quality::Normal, Quality::Reference}) {
        quality = each;
        const Level local = lit(lamp({0, 0, 101}, {}) + lamp({0, 0, 200}, {{"delay", "4"}, {"light", "120"}}) +
                                lamp({0, 16, 200}, {{"delay", "4"}, {"light", "100"}}));
        EXPECT_NEAR(lightAt(local, kMiddle).r, 50, 1);
        EXPECT_NEAR(lightAt(local, {-240, -240, 0}).r, 30, 1);
        EXPECT_EQ(lightAt(local, {208, -128, 0}).r, 0);
    }
}

TEST_F(QuakeLight, ASurfaceMayHaveItsOwnFloor) {
    Level level = game.compile(mapOf("", {{"_minlight", "40"}})).level;
    for (Surface& surface : level.surfaces)
        surface.bake.minLight = surface.normal == kUp ? std::optional(Vec3{50, 0, 20}) : std::nullopt;
    level = bakeLight(level, game.assets(), options(), game.diagnostics).level;
    EXPECT_TRUE(isNear(lightAt(level, kMiddle), {50, 0, 20}, 1));
    EXPECT_TRUE(isNear(lightAt(level, {0, 0, 320}, -kUp), Vec3{10}, 1));
}

TEST_F(QuakeLight, ANegativeLightGoesBelowTheFloor) {
    EXPECT_NEAR(under(100, {{"light", "-180"}}, {{"_minlight", "200"}}), 30, 1); // (200 - 80) / 4
}

TEST_F(QuakeLight, EachLightMayChooseItsDirt) {
    constexpr Vec3 kCorner{-248, -248, 0};
    const auto corner = [&](const Keys& keys, const Keys& worldKeys) {
        Keys all{{"delay", "3"}, {"light", "400"}, {"_anglescale", "0"}};
        all.insert(all.end(), keys.begin(), keys.end());
        return lightAt(lit(lamp({0, 0, 200}, all), worldKeys), kCorner).r;
    };
    const float dirty = corner({}, {{"_dirty", "1"}});
    EXPECT_LT(dirty, 65);
    EXPECT_NEAR(corner({{"_dirt", "-1"}}, {{"_dirt", "1"}}), 100, 1);
    EXPECT_NEAR(corner({{"_dirt", "1"}}, {}), dirty, 1);
    EXPECT_NEAR(corner({{"_dirtscale", "0.5"}}, {{"_dirt", "1"}}), (100 + dirty) / 2, 1);
    EXPECT_NEAR(corner({}, {{"_sunlight_dirt", "1"}}), 100, 1);
    EXPECT_NEAR(lightAt(lit("", {{"_minlight", "400"}, {"_dirt", "1"}}), kCorner).r, dirty, 1);
    EXPECT_NEAR(lightAt(lit("", {{"_minlight", "400"}, {"_dirt", "1"}, {"_minlight_dirt", "0"}}), kCorner).r, 100, 1);
}

TEST_F(QuakeLight, BounceIsGreyAndWeakNearby) {
    // Every wall has 50, and sends on 50 * 0.5 * (127 / 255) * pi = 39 from 128 units or more.
    game.addTexture("test/red", Image(8, 8, Rgba8{255, 0, 0, 255}));
    shape.walls = shape.ceiling = "test/red";
    const Keys even{{"delay", "3"}, {"light", "200"}, {"_anglescale", "0"}};
    const std::string steady = lamp({0, 0, 160}, even);
    const Level level = lit(steady, {{"_bounce", "1"}});
    EXPECT_TRUE(isNear(lightAt(level, kMiddle), Vec3{89}, 1.5));
    EXPECT_LT(lightAt(level, {-240, 0, 0}).r, 78);
    EXPECT_TRUE(
        isNear(lightAt(lit(steady, {{"_bounce", "1"}, {"_bouncecolorscale", "1"}, {"_bouncescale", "0.5"}}), kMiddle),
               {89, 50, 50}, 1.5));
    Keys styled = even;
    styled.emplace_back("style", "1");
    EXPECT_NEAR(lightAt(lit(lamp({0, 0, 160}, styled), {{"_bounce", "1"}}), kMiddle, kUp, 1).r, 50, 1);
    EXPECT_NEAR(lightAt(lit(lamp({0, 0, 160}, styled), {{"_bounce", "1"}, {"_bouncestyled", "1"}}), kMiddle, kUp, 1).r,
                89, 1.5);
}

TEST_F(QuakeLight, TheMapHasTheLastWordOnBounce) {
    const auto bounces = [&](const Keys& keys) {
        return optionsFor(game.compile(mapOf("", keys)).level, options()).bounces;
    };
    EXPECT_EQ(bounces({}), 0);
    EXPECT_EQ(bounces({{"_bounce", "3"}}), 3);
    use(Dialect::Quake2, "quake2");
    EXPECT_EQ(bounces({}), 1);
    EXPECT_EQ(bounces({{"_bounce", "0"}}), 0);
    use(Dialect::Quake3, "quake3");
    EXPECT_EQ(bounces({{"_bounce", "0"}}), 8);
    EXPECT_TRUE(withDialectDefaults({}, Dialect::Godot) == LightOptions{});
}

TEST_F(QuakeLight, ATemplateIsCopiedToEach128UnitsOfItsFaces) {
    shape.ceiling = "test/white";
    const Level level =
        game.compile(mapOf(lamp({0, 0, 8}, {{"_surface", "TEST/white"}, {"_surface_spotlight", "1"}}))).level;
    const LevelLights lights = readLights(level, game.assets(), {}, game.diagnostics);
    ASSERT_EQ(lights.sources.size(), 16U);
    const auto& first = std::get<PointShape>(lights.sources[0].shape);
    EXPECT_TRUE(isNear(first.position, {-192, -192, 318}, 0.01F));
    EXPECT_EQ(first.cone.axis, -kUp);
    EXPECT_FLOAT_EQ(lights.sources[0].strength, 75);
}

TEST_F(QuakeLight, AProjectorThrowsItsTextureTheRightWayUp) {
    Image slide(2, 2, Rgba8{0, 0, 0, 255});
    slide.at(0, 0) = {255, 0, 0, 255};
    slide.at(1, 1) = {0, 0, 128, 255};
    game.addTexture("test/slide", slide);
    const Level level = lit(lamp({128, 0, 160}, {{"delay", "3"},
                                                 {"light", "200"},
                                                 {"_anglescale", "0"},
                                                 {"_project_texture", "test/slide"},
                                                 {"_project_mangle", "0 0 0"}}));
    EXPECT_TRUE(isNear(lightAt(level, {256, 64, 224}, {-1, 0, 0}), {100, 0, 0}, 1));
    EXPECT_TRUE(isNear(lightAt(level, {256, -64, 96}, {-1, 0, 0}), {0, 0, 50}, 1));
    EXPECT_EQ(lightAt(level, {256, 192, 224}, {-1, 0, 0}), Vec3{0});
}

TEST_F(QuakeLight, EachNameGetsAStyleFrom32) {
    const Level level = lit(lamp({0, 0, 101}, {{"targetname", "a"}}) + lamp({0, 0, 201}, {{"targetname", "b"}}) +
                            lamp({0, 0, 261}, {{"targetname", "a"}, {"style", "5"}}));
    EXPECT_EQ(lightAt(level, kMiddle).r, 0);
    EXPECT_NEAR(lightAt(level, kMiddle, kUp, 32).r, 60, 1);
    EXPECT_NEAR(lightAt(level, kMiddle, kUp, 33).r, 25, 1);
}

TEST_F(QuakeLight, Quake2IsTwiceAsBrightAndItsFacesShine) {
    use(Dialect::Quake2, "quake2");
    EXPECT_NEAR(under(100, {}, {{"_bounce", "0"}}), 100, 1);
    EXPECT_NEAR(lightAt(lit("", {{"_minlight", "0.5"}}), kMiddle).r, 32, 1);

    game.addTexture("test/lamp", Image(8, 8, Rgba8{255, 51, 0, 255}));
    game.addShader("test/lamp", "q3map_surfacelight 2000");
    shape.max.z = 104;
    brushes = box({-16, -16, 102}, {16, 16, 104}, "test/lamp");
    const Level level = lit("", {{"_bounce", "0"}});
    // 0.65 * 2000 * 32^2 / 100^2 / 2, and the rim of the lamp adds about a twentieth.
    EXPECT_TRUE(isNear(lightAt(level, kMiddle), {70, 14, 0}, 5));
    EXPECT_NEAR(lightAt(level, {0, 0, 102}, -kUp).r, 127, 1);
}

TEST_F(QuakeLight, ALiquidShinesBothWays) {
    use(Dialect::Quake2, "quake2");
    game.addShader("test/slime", "surfaceparm slime\nsurfaceparm nonsolid\nsurfaceparm trans\nq3map_surfacelight 2000");
    brushes = box({-16, -16, 160}, {16, 16, 161}, "test/slime");
    // Its top and its bottom each give 0.65 * 2000 * 32^2 / 160^2 / 2 = 26, and its rim about 3.
    EXPECT_NEAR(lightAt(lit("", {{"_bounce", "0"}}), kMiddle).r, 55, 4);
}

TEST_F(QuakeLight, WatchNoticesATemplateOfShiningFaces) {
    shape.ceiling = "test/white";
    const auto assets = std::make_shared<const Assets>(game.assets());
    Baker baker;
    const auto floorWith = [&](const std::string& value) {
        const Keys keys{{"_surface", "test/white"},
                        {"_surface_radiosity ", "1"},
                        {"_surflight_minlight_scale", "0"},
                        {"light", value}};
        const Level level = game.compile(mapOf(lamp({0, 0, 8}, keys))).level;
        return lightAt(baker.bake(level, assets, options(), game.diagnostics).level, kMiddle).r;
    };
    const float dim = floorWith("100");
    EXPECT_GT(dim, 20);
    EXPECT_NEAR(floorWith("200"), 2 * dim, 2);
}

class HalfLifeLight : public QuakeLight {
protected:
    HalfLifeLight() { use(Dialect::HalfLife, "halflife"); }

    Level direct(const std::string& entities) { return bake(game, mapOf(entities), directOnly()); }

    /// The level that is stored for this much direct light.
    static float stored(float light) { return 128 * std::sqrt(2 * light / 256); }
};

TEST_F(HalfLifeLight, APointGrowsWithTheCubeOfItsBrightness) {
    // 200 * 200^2 / 10 / 200^2
    EXPECT_TRUE(isNear(lightAt(direct(lamp({0, 0, 201}, {{"_light", "255 64 0 200"}})), kMiddle),
                       {stored(20), stored(5), 0}, 1));
}

TEST_F(HalfLifeLight, ASpotHasHalfAnglesAndAPitchThatIsPositiveUp) {
    const Level level = direct(
        lamp({0, 0, 129}, {{"_light", "200"}, {"pitch", "-90"}, {"_cone", "20"}, {"_cone2", "30"}}, "light_spot"));
    EXPECT_NEAR(lightAt(level, kMiddle).r, stored(48.8F), 1);
    // 8e5 / 20480, times 0.894 twice, times 0.385.
    EXPECT_NEAR(lightAt(level, {64, 0, 0}).r, stored(12), 1);
    EXPECT_EQ(lightAt(level, {96, 0, 0}).r, 0);
}

TEST_F(HalfLifeLight, OneEnvironmentGivesASunAndAnEighthMore) {
    openToTheSky();
    const std::string sun = lamp({0, 0, 64}, {{"_light", "80"}, {"angles", "-30 0 0"}}, "light_environment");
    EXPECT_NEAR(lightAt(direct(sun + sun), kMiddle).r, stored(40 + 10), 1);
}

TEST_F(HalfLifeLight, TexturesShineByATable) {
    shape.ceiling = "test/white";
    // The ceiling fills 0.446 of the view: 0.1 pi 0.446 of its light.
    game.add("lights.rad", "\xEF\xBB\xBF// lamps\r\ntest/white 9\r\nTEST/WHITE\t255 0 0 200 // red\r\n");
    EXPECT_TRUE(isNear(lightAt(direct(""), kMiddle), {stored(28), 0, 0}, 1.5));
    EXPECT_TRUE(isNear(lightAt(direct(lamp({0, 0, 64}, {{"test/white", "0 100 0"}}, "info_texlights")), kMiddle),
                       {0, stored(14), 0}, 1.5));
}

TEST(TextureLights, ACutOrHugeTableIsRefused) {
    EXPECT_THAT(errorText([] { parseTextureLights("a 1\nb 255 25", "lights.rad"); }),
                HasSubstr("one, three or four numbers"));
    EXPECT_THAT(errorText([] { parseTextureLights(std::string(kMaxTextureLightBytes + 1, '\n'), "lights.rad"); }),
                HasSubstr("at most 131072 bytes"));
}

} // namespace
} // namespace q3kiln::test
