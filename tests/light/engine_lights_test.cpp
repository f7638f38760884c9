// Godot's and Bevy's lights, from a tiny map to the stored byte, and the light of a map that has none.

#include "bsp/lights/light_classes.h"
#include "tests/light/lit_level.h"

#include <gmock/gmock.h>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The byte that shows a texture times `gain`, in linear light.
float byteOf(double gain) {
    return static_cast<float>(64 * std::pow(gain, 1 / 2.2));
}

/// Samples lie one unit over the floor, so this is that high above them.
std::string over(double height, const std::string& classname, Keys keys = {}) {
    keys.emplace_back("origin", "0 0 " + std::to_string(height + 1));
    return entity(classname, keys);
}

class EngineLights : public testing::Test {
protected:
    void build(const std::string& dialect, const std::string& entities, Keys keys = {},
               const std::string& brushes = box({-512, -512, -16}, {512, 512, 0})) {
        keys.emplace_back("_dialect", dialect);
        Map map = parseMap(world(brushes, keys) + entities, "a.map", game.diagnostics);
        markLights(map, declared, game.diagnostics);
        const Assets assets = game.assets();
        level = bakeLight(compileMap(map, assets, {}, game.diagnostics).level, assets, options, game.diagnostics).level;
    }
    float red(float x = 0) const { return lightAt(level, {x, 0, 0}).r; }

    Game game;
    LightOptions options = directOnly();
    std::vector<LightClass> declared;
    Level level;
};

TEST_F(EngineLights, GodotsFallsAsOneOverDistanceWithinItsRange) {
    // 2 m of 5: (1 - 0.4^4)^2 / 2
    build("godot", over(64, "light_omni", {{"light_energy", "3"}}));
    EXPECT_NEAR(red(), byteOf(3 * 0.94946 / 2), 1);
    EXPECT_EQ(red(160), 0);
    build("godot", over(64, "OmniLight3D", {{"omni_attenuation", "2"}, {"omni_range", "100"}}),
          {{"_unitspermetre", "16"}});
    EXPECT_NEAR(red(), byteOf(1.0 / 16), 1);
}

TEST_F(EngineLights, TbLoadersReachesTenMetresOfSixteenUnits) {
    build("tbloader", over(80, "light", {{"light_color", "255 128 0"}}));
    const double gain = std::pow(1 - 1.0 / 16, 2) / 5;
    EXPECT_TRUE(isNear(lightAt(level, {0, 0, 0}), {byteOf(gain), byteOf(gain * 0.2159), 0}, 1));
}

TEST_F(EngineLights, QodotsHasQuakesKeysWithOtherMeanings) {
    // Energy 1.5, a range of 16 * 2 / 4 m, and the square root of 4 m.
    build("qodot", over(64, "light", {{"light", "150"}, {"wait", "2"}, {"delay", "1"}, {"mangle", "0.005 0 0"}}));
    EXPECT_NEAR(red(), byteOf(1.5 * std::pow(1 - 1.0 / 16, 2) / 2), 1);
    build("qodot", over(64, "light", {{"mangle", "0 -90 0"}, {"angle", "30"}}));
    EXPECT_NEAR(red(), byteOf(3 * std::pow(1 - 1.0 / 256, 2) / 4), 1);
    EXPECT_EQ(red(48), 0);
}

TEST_F(EngineLights, AGodotSpotFadesEvenlyInTheCosine) {
    build("godot",
          over(64, "light_spot", {{"angles", "90 0 0"}, {"spot_angle", "60"}, {"attenuation", "0"}, {"range", "999"}}));
    // At 48 units the cosine is 0.8, both off the axis and at the floor.
    EXPECT_NEAR(red(48), byteOf(0.8 * (1 - 0.2 / 0.5)), 1);
}

TEST_F(EngineLights, BevysLampsAndSunHaveItsBrightness) {
    const Keys metric{{"_unitspermetre", "32"}};
    build("bevy", over(128, "light_point", {{"color", "1 0.5 0"}, {"intensity", "500000"}}), metric);
    const double gain = 12.688 * std::pow(1 - 0.0016, 2) / 16;
    EXPECT_TRUE(isNear(lightAt(level, {0, 0, 0}), {byteOf(gain), byteOf(gain * 0.214), 0}, 1));

    build("bevy", over(64, "light_spot", {{"angles", "90 0 0"}, {"outer_angle", "60"}, {"intensity", "1e5"}}), metric);
    EXPECT_NEAR(red(48), byteOf(2.5376 / 6.25 * 0.8 * 0.6 * 0.6), 1);

    build("bevy", over(64, "light_directional", {{"angles", "30 70 0"}}));
    EXPECT_NEAR(red(), byteOf(10000.0 / 3136 / 2), 1);
    build("bevy", over(64, "directional_light", {{"angles", "-30 70 0"}, {"illuminance", "800"}}));
    EXPECT_NEAR(red(), byteOf(800.0 / 3136 / 2), 1);
    EXPECT_THAT(game.messages(), HasSubstr("this sun points upward"));
}

TEST_F(EngineLights, BevysPlainLightIsEricwsUnlessTheMapSaysOtherwise) {
    build("bevy", over(100, "light"));
    EXPECT_NEAR(red(), 50, 1);
    EXPECT_THAT(game.messages(), HasSubstr("read as ericw-tools bakes them"));

    // 300,000 lumens, from 2 m of 20.
    build("bevy", over(100, "light"), {{"_ericw", "0"}, {"_unitspermetre", "50"}});
    EXPECT_NEAR(red(), byteOf(7.6127 / 4), 1);
    build("godot", over(100, "light"), {{"_ericw", "1"}});
    EXPECT_NEAR(red(), 50, 1);
}

TEST_F(EngineLights, LightsAddBeforeTheyAreEncodedOnSurfacesAndInTheGrid) {
    const std::string sun = over(64, "light_directional", {{"angle", "-2"}, {"light_energy", "0.5"}});
    build("godot", sun + sun, {}, box({-512, -512, -16}, {512, 512, 0}) + box({500, 500, 0}, {512, 512, 256}));
    EXPECT_NEAR(red(), 64, 1);
    const GridPoint& point = gridAt(level, {0, 0, 128});
    EXPECT_NEAR(point.ambient[0].r + point.directed[0].r, 64, 2);
    // Our own keys of worldspawn stay in stored levels.
    build("godot", over(64, "light_omni", {{"light_energy", "0"}}), {{"_ambient", "20"}});
    EXPECT_NEAR(red(), 20, 1);
}

TEST_F(EngineLights, AClassThatOnlyLooksLikeALightGetsOneWarningUntilItIsDeclared) {
    const std::string lamp = over(64, "light_lamp_wall", {{"power", "50"}, {"tint", "1 0 0"}});
    build("godot", lamp + lamp + over(8, "weapon_lightning") + over(8, "ambient_light_buzz"));
    EXPECT_EQ(red(), 0);
    const std::string said = game.messages();
    EXPECT_THAT(said, testing::AllOf(HasSubstr("light_lamp_wall"), HasSubstr("q3kiln init"), Not(HasSubstr("weapon")),
                                     Not(HasSubstr("buzz"))));
    EXPECT_EQ(said.find("looks like a light"), said.rfind("looks like a light"));

    declared = {
        {.classname = "LIGHT_lamp_wall", .kind = "point", .strengthKey = "power", .colourKey = "tint", .scale = 0.02},
        {.classname = "torch", .kind = "point", .strength = 200}};
    build("godot", lamp);
    EXPECT_TRUE(isNear(lightAt(level, {0, 0, 0}), {byteOf(0.94946 / 2), 0, 0}, 1));
    build("quake3", over(100, "torch"));
    EXPECT_NEAR(red(), 150, 1);
}

TEST_F(EngineLights, AnOpenMapWithNoLightGetsASunThatCastsShadowsAndAClosedOneAFill) {
    options = {.sources = {.defaultLight = true}};
    const std::string yard = box({-512, -512, -16}, {512, 512, 0}) + box({-32, -256, 0}, {0, 256, 256});
    for (const char* dialect : {"godot", "quake3"}) {
        build(dialect, playerStart({256, 0, 32}), {}, yard);
        EXPECT_NEAR(red(-400), 64, 10) << dialect;
        EXPECT_NEAR(red(96), 36, 9) << dialect;
    }
    EXPECT_THAT(game.messages(), HasSubstr("a default sun and sky"));
    build("quake3", playerStart(), {}, room());
    EXPECT_NEAR(red(), 54, 10);
    EXPECT_LT(red(250), red() * 0.9);
    EXPECT_THAT(game.messages(), HasSubstr("an even fill"));
    build("quake3", playerStart(), {{"_defaultlight", "-1"}}, room());
    EXPECT_EQ(red(), 0);
}

} // namespace
} // namespace q3kiln::test
