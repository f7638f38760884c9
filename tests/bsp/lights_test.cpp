#include "bsp/lights/level_lights.h"
#include "tests/support/test_map.h"

#include <gmock/gmock.h>

namespace q3kiln::test {
namespace {

class ReadLights : public testing::Test {
protected:
    LevelLights read(const std::string& entities, const Keys& keys = {}, const Room& shape = {}) {
        const Level level = game.compile(world(room(shape), keys) + playerStart() + entities).level;
        return readLights(level, game.assets(), options, game.diagnostics);
    }

    /// What the only light gives a surface that faces it from that far.
    double givenAt(double distance, const std::string& entities) {
        const LightSource light = read(entities).sources.at(0);
        return light.falloff.at(light.strength, distance);
    }

    Game game;
    LightReadOptions options;
};

TEST_F(ReadLights, EachLawHasItsWorkedValue) {
    EXPECT_DOUBLE_EQ(givenAt(100, light({0, 0, 64}, 300)), 225);
    EXPECT_DOUBLE_EQ(givenAt(1, light({0, 0, 64}, 256)), 7500);
    EXPECT_DOUBLE_EQ(givenAt(100, light({0, 0, 64}, 320, {{"spawnflags", "1"}, {"fade", "2"}})), 100);
    EXPECT_DOUBLE_EQ(givenAt(60, light({0, 0, 64}, 300, {{"_extradist", "80"}})), 225);
    options.linearByDefault = true;
    EXPECT_DOUBLE_EQ(givenAt(100, light({0, 0, 64}, 320)), 200);
}

TEST_F(ReadLights, ATargetMakesASpotOrASun) {
    const LevelLights lights =
        read(light({0, 0, 160}, 100, {{"target", "aim"}, {"radius", "48"}, {"style", "3"}, {"_color", "0 2 1"}}) +
             light({96, 0, 32}, -70, {{"target", "aim"}, {"_sun", "1"}, {"_deviance", "2"}, {"_samples", "9"}}) +
             entity("info_null", {{"targetname", "aim"}, {"origin", "0 0 32"}}));
    ASSERT_EQ(lights.sources.size(), 2U);
    const LightSource& spot = lights.sources[0];
    EXPECT_EQ(std::get<PointShape>(spot.shape).cone,
              (Cone{.axis = {0, 0, -1}, .slope = 0.5F, .edgeWidth = 32, .focus = 128}));
    EXPECT_EQ(spot.colour, Vec3(0, 1, 0.5));
    EXPECT_EQ(spot.style, 3);

    const LightSource& sun = lights.sources[1];
    EXPECT_EQ(std::get<SunShape>(sun.shape).direction, Vec3(1, 0, 0));
    EXPECT_EQ(sun.colour * sun.strength, Vec3(-70));
    EXPECT_EQ(sun.jitter, (Jitter{2, 9}));
    EXPECT_EQ(sun.entity, 1);
}

TEST_F(ReadLights, ShadersAndWorldspawnJoinTheSameList) {
    game.addShader("day", "surfaceparm sky\nq3map_sun 1 1 1 60 0 90\nq3map_skylight 30 4");
    game.addShader("lamp", "q3map_surfacelight 100\nq3map_lightRGB 1 0 0");
    const Room shape{.floor = "lamp", .ceiling = "day"};
    const auto shapes = [](const Lights& lights) {
        std::string names;
        for (const LightSource& light : lights.sources)
            names += "psdm"[light.shape.index()];
        return names;
    };
    const LevelLights lights = read(light({0, 0, 64}), {{"_ambient", "7"}, {"_sunlight3", "5"}}, shape);
    EXPECT_EQ(shapes(lights), "dmsdp");
    EXPECT_EQ(lights.sources[1].colour * lights.sources[1].strength, Vec3(75, 0, 0));
    EXPECT_EQ(lights.sources[2].strength, 60);
    EXPECT_EQ(std::get<DomeShape>(lights.sources[3].shape).towards({0, 0, -1}), Vec3(5));
    EXPECT_EQ(lights.ambient, Vec3(7));
    EXPECT_EQ(shapes(read("", {{"_noshadersun", "1"}}, shape)), "dm");
}

} // namespace
} // namespace q3kiln::test
