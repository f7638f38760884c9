#include "tests/light/lit_level.h"

#include "q3kiln/bsp/file/bsp_file.h"

#include <fmt/core.h>

#include <numbers>

namespace q3kiln::test {
namespace {

constexpr float kWhite = 140.625F / 255;
/// A stored byte is rounded down.
constexpr float kRounding = 0.5F;
const LightOptions kPaths{.quality = Quality::Reference, .sampleSize = 256, .bounces = 1, .grid = {.enabled = false}};

/// The share of a disc that shows past a straight edge, which is `place` radii from its middle.
float shareOfDisc(float place) {
    const float u = std::clamp(place, -1.0F, 1.0F);
    return 0.5F + (u * std::sqrt(1 - u * u) + std::asin(u)) / std::numbers::pi_v<float>;
}

struct Controls : testing::Test {
    /// By way of a BSP file, so that each control is seen to be kept in it.
    Baked baked(const Keys& keys, const LightOptions& options, const std::string& entities = "") {
        const std::string map = world(room(shape) + brushes, keys) + playerStart({100, -100, 24}) + entities;
        Level level = decodeBsp(encodeBsp(game.compile(map).level), "a.bsp", game.diagnostics);
        return bakeLight(std::move(level), game.assets(), options, game.diagnostics);
    }
    Level lit(const Keys& keys, const LightOptions& options, const std::string& entities = "") {
        return baked(keys, options, entities).level;
    }
    void addSky(const std::string& directives) {
        shape.ceiling = fmt::format("test/sky{}", ++skies);
        game.addShader(shape.ceiling, "surfaceparm sky\nsurfaceparm nolightmap\n" + directives);
    }
    static float red(const Level& level, float x, float y = 0) { return lightAt(level, {x, y, 0}).r + kRounding; }

    Game game;
    Room shape = whiteCube();
    std::string brushes;
    int skies = 0;
};

struct Penumbrae : Controls {
    Penumbrae() { roofOverTheWest(128); }
    /// Its edge is `height` above the floor's samples.
    void roofOverTheWest(double height) {
        brushes = box({-128, -128, height + 0.5}, {0, 128, height + 1.5}, "test/grey", true);
    }

    /// The largest error of a floor that would get `open(x)`, across an edge whose penumbra is twice `half` wide.
    static float errorOf(const Level& level, float half, float exponent, const auto& open) {
        float error = 0;
        for (int x = -64; x <= 64; x += 4) {
            const auto at = static_cast<float>(x);
            error = std::max(error, std::abs(red(level, at) - open(at) * std::pow(shareOfDisc(at / half), exponent)));
        }
        return error;
    }
    static float sunError(const Level& level, float half, float exponent = 1) {
        return errorOf(level, half, exponent, [](float) { return 200.0F; });
    }
    static float lampError(const Level& level, float half) {
        return errorOf(level, half, 1, [](float x) { return 7500 * 1000 * 192 / std::pow(192 * 192 + x * x, 1.5F); });
    }

    LightOptions fine{.sampleSize = 4, .bounces = 0, .grid = {.enabled = false}};
    /// Its radius is a quarter of its distance.
    const std::string wideSun = "q3map_sun 1 1 1 200 0 90\nq3map_sourceAngle 28.07";
};

TEST_F(Penumbrae, ASunsIsAsWideAsItsAngleAndSharpensTowardsContact) {
    addSky(wideSun);
    EXPECT_LT(sunError(lit({}, fine), 32), 5);
    roofOverTheWest(48);
    EXPECT_LT(sunError(lit({}, fine), 12), 5);
}

TEST_F(Penumbrae, TheyHaveNoBands) {
    addSky(wideSun);
    fine.sampleSize = 2;
    fine.quality = Quality::Final;
    const Level level = lit({}, fine);
    // Each step should be 5 to 8 levels. A band would be none, and then twice that.
    for (int x = -24; x < 24; x += 2) {
        const float step = red(level, static_cast<float>(x + 2)) - red(level, static_cast<float>(x));
        EXPECT_NEAR(step, 200 * (shareOfDisc(static_cast<float>(x + 2) / 32) - shareOfDisc(static_cast<float>(x) / 32)),
                    4)
            << x;
    }
}

TEST_F(Penumbrae, ALampsAndASpotsFollowTheirRadius) {
    // From 192 up, past an edge at 96, a radius of 16 gives a penumbra of 16 each way.
    roofOverTheWest(96);
    EXPECT_LT(lampError(lit({}, fine, light({0, 0, 193}, 1000, {{"_sourceradius", "16"}})), 16), 6);
    const std::string spot = light({0, 0, 193}, 1000, {{"target", "t"}, {"radius", "400"}}) +
                             entity("info_null", {{"targetname", "t"}, {"origin", "0 0 8"}});
    EXPECT_LT(lampError(lit({{"_sourceradius", "16"}}, fine, spot), 16), 6);
}

TEST_F(Penumbrae, TheExponentShapesThem) {
    addSky(wideSun + "\nq3map_shadowExponent 2");
    const Level level = lit({}, fine);
    EXPECT_NEAR(red(level, 0), 50, 4);
    EXPECT_LT(sunError(level, 32, 2), 8);
}

TEST_F(Penumbrae, OtherToolsNamesWork) {
    addSky("q3map_sunExt 1 1 1 200 0 90 14.04 2");
    EXPECT_LT(sunError(lit({{"_smoothdeviance", "1"}}, fine), 32), 5);
    addSky("");
    const std::string sun = light({64, 0, 200}, 200, {{"target", "t"}, {"_sun", "1"}}) +
                            entity("info_null", {{"targetname", "t"}, {"origin", "64 0 8"}});
    EXPECT_LT(sunError(lit({{"_sunlight_penumbra", "14.04"}}, fine, sun), 32), 5);
}

TEST_F(Penumbrae, TheGridVerticesAndThePathTracerHaveThem) {
    addSky(wideSun);
    // 65 below the edge, the penumbra reaches 16.25 each way.
    const Level level = lit({{"gridsize", "8 64 64"}}, {.quality = Quality::Final, .bounces = 0});
    EXPECT_NEAR(gridAt(level, {8, 0, 64}).directed[0].r, 200 * shareOfDisc(8 / 16.25F), 4);
    fine.quality = Quality::Reference;
    fine.sampleSize = 8;
    EXPECT_NEAR(red(lit({}, fine), 16), 200 * shareOfDisc(0.5F), 4);
    brushes += box({16, 0, 0}, {48, 32, 1}, "test/grey", true);
    EXPECT_NEAR(lightAt(lit({}, {.bounces = 0, .lightmaps = false}), {16, 0, 1}).r, 200 * shareOfDisc(0.5F), 6);
}

TEST_F(Penumbrae, ALargeSourceBesideAWallLosesNoLightAndLeaksNone) {
    brushes = box({-16, -128, 0}, {-8, 128, 256});
    const Level level =
        lit({}, directOnly(), light({0, 0, 129}, 300, {{"_sourceradius", "64"}}) + playerStart({-64, 0, 24}));
    EXPECT_NEAR(red(level, 0), 7500 * 300 / (128.0 * 128), 1);
    EXPECT_EQ(floorRange(level, {-128, -128}, {-17, 128}, 16).y, 0);
}

struct Glow : Controls {
    Glow() {
        Image image(128, 128, Rgba8{255, 0, 0, 255});
        for (int y = 0; y < 128; ++y)
            for (int x = 64; x < 128; ++x)
                image.at(x, y) = {0, 0, 128, 255};
        game.addTexture("test/sign", image);
    }
    /// A square that faces down, `height` above the floor's samples. At 64 units across it shows its image once.
    std::string lamp(double side, double height, const std::string& directives) {
        const std::string name = fmt::format("test/lamp{}", ++lamps);
        game.addShader(name, "q3map_backsplash 0\nq3map_lightimage textures/test/sign\n" + directives);
        return box({32 - side / 2, 32 - side / 2, height + 1}, {32 + side / 2, 32 + side / 2, height + 2}, name, true);
    }
    int lamps = 0;
};

TEST_F(Glow, FollowsTheImagesColourAndBrightness) {
    // From afar, half of it is red and half is half blue. Its form factor is 4096 / (pi 192^2 + 4096).
    brushes = lamp(64, 192, "q3map_surfacelight 8000\nq3map_lightPattern");
    const Level far = lit({{"gridsize", "32 32 32"}}, directOnly());
    EXPECT_TRUE(isNear(lightAt(far, {32, 32, 0}) + kRounding, Vec3(0.5, 0, 0.251) * (6000 * 0.0341F), 2));
    EXPECT_TRUE(isNear(gridAt(far, {32, 32, 32}).directed[0], Vec3(0.5, 0, 0.251) * (6000 * 0.048F), 4));
    // 16 below the middle of a half, that half's form factor is 0.6695, and the other's 0.1003.
    brushes = lamp(64, 16, "q3map_surfacelight 200\nq3map_lightPattern");
    const Level near = lit({}, directOnly());
    EXPECT_TRUE(isNear(lightAt(near, {16, 32, 0}) + kRounding, {150 * 0.6695, 0, 75.3 * 0.1003}, 2));
    EXPECT_TRUE(isNear(lightAt(near, {48, 32, 0}) + kRounding, {150 * 0.1003, 0, 75.3 * 0.6695}, 2));
}

TEST_F(Glow, HasABoostAFalloffAndAReach) {
    // 0.75 x 20000 x 256 / (pi 128^2 + 256).
    constexpr float kPlain = 74.2F;
    const std::string plain = "q3map_surfacelight 20000\nq3map_lightRGB 1 1 1\n";
    const auto below = [&](const std::string& directives, const Keys& keys = {}, const Keys& own = {}) {
        return red(lit(keys, directOnly(), entity("func_group", own, lamp(16, 128, plain + directives))), 32, 32);
    };
    EXPECT_NEAR(below(""), kPlain, 1);
    EXPECT_NEAR(below("q3map_lightBoost 2", {{"_lightboost", "3"}}, {{"_lightboost", "0.25"}}), 1.5 * kPlain, 1);
    EXPECT_NEAR(below("q3map_lightReach 256"), 0.75 * 0.75 * kPlain, 1);
    EXPECT_NEAR(below("q3map_lightReach 256\nq3map_lightFalloff 1"), 0.75 * kPlain, 1);
    EXPECT_NEAR(below("q3map_lightReach 120"), 0, 0.6);
}

TEST_F(Glow, ItsReachHoldsInThePathTracersBounce) {
    brushes = lamp(16, 128, "q3map_surfacelight 90000\nq3map_lightRGB 1 1 1\nq3map_lightReach 48");
    EXPECT_EQ(lightAt(lit({}, kPaths), {0, 0, 256}, -kUp).r, 0);
}

TEST_F(Controls, DiffuseBoostsMultiplyButReflectanceStopsAtOne) {
    shape = {{-128, -128, 0}, {128, 128, 256}};
    const float grey = kWhite * 128 / 255;
    EXPECT_NEAR(red(lit({{"_ambient", "100"}, {"_diffuseboost", "2"}}, {.bounces = 1}), 0), 100 + 200 * grey, 0.6);
    const Level most = lit({{"_ambient", "50"}}, {.bounces = 3, .diffuseBoost = 100});
    EXPECT_NEAR(red(most, 0), 4 * 50, 0.6);
    EXPECT_NEAR(gridAt(most, {0, 0, 128}).directed[0].r, 3 * 50, 5);
    EXPECT_NEAR(red(lit({{"_ambient", "100"}, {"_diffuseboost", "2"}}, kPaths), 0), 100 + 200 * grey, 1.5);

    game.addShader("test/boosted", "q3map_diffuseBoost 1.5\nq3map_lightimage textures/test/grey");
    const std::string lining =
        room({{-112, -112, 16}, {112, 112, 240}, "test/boosted", "test/boosted", "test/boosted"});
    const auto inLining = [&](const Keys& keys) {
        return lightAt(lit({{"_ambient", "100"}}, {.bounces = 1}, entity("func_group", keys, lining)), {0, 0, 16}).r;
    };
    EXPECT_NEAR(inLining({{"_diffuseboost", "2"}}) + kRounding, 100 + 300 * grey, 0.6);
    EXPECT_NEAR(inLining({{"_bounce", "-1"}}), 100, 0.1);
}

TEST_F(Controls, EachSourceHasAnIndirectScaleAndSaturation) {
    // Red light, doubled and made grey, bounces as 2 x 0.299 of its red in every channel.
    const std::string directives = "\nq3map_indirectScale 2\nq3map_indirectSaturation 0";
    const auto check = [&](const auto& bakeWith) {
        for (LightOptions options : {LightOptions{.sampleSize = 64, .bounces = 1}, kPaths}) {
            options.bounceOnly = true;
            const Level plain = bakeWith(options, false);
            const Level changed = bakeWith(options, true);
            const auto atWall = [](const Level& level) { return lightAt(level, {128, 0, 0}, {-1, 0, 0}); };
            EXPECT_GT(atWall(plain).r, 10);
            EXPECT_TRUE(isNear(atWall(changed), Vec3(0.598F * atWall(plain).r), 1.1F));
            if (options.grid.enabled) {
                EXPECT_NEAR(gridAt(changed, {0, 0, 128}).directed[0].g,
                            0.598 * gridAt(plain, {0, 0, 128}).directed[0].r, 1.1);
            }
        }
        EXPECT_TRUE(bakeWith(directOnly(), true).lightmaps == bakeWith(directOnly(), false).lightmaps);
    };
    check([&](const LightOptions& options, bool changed) {
        return lit({}, options,
                   light({0, 0, 128}, 600,
                         {{"_color", "1 0 0"},
                          {"_bouncescale", changed ? "2" : "1"},
                          {"_indirectsaturation", changed ? "0" : "1"}}));
    });
    for (const char* source :
         {"q3map_sun 1 0 0 200 0 90\nq3map_sourceAngle 5", "q3map_skylight 400 3\nq3map_lightRGB 1 0 0",
          "q3map_surfacelight 600\nq3map_lightRGB 1 0 0"})
        check([&](const LightOptions& options, bool changed) {
            addSky(source + (changed ? directives : ""));
            return lit({}, options);
        });
}

TEST_F(Controls, RaysThatLeaveTheLevelBringTheEnvironment) {
    const Keys keys{{"_environment", "100"}, {"_environmentcolor", "0.5 0.25 0"}};
    addSky("");
    // The ceiling's form factor from the middle of the floor is 0.2409.
    EXPECT_NEAR(red(lit(keys, {.quality = Quality::Final, .bounces = 0}), 0), 24.09, 1);
    shape.walls = shape.ceiling;
    for (const LightOptions& options : {directOnly(), kPaths, LightOptions{.bounces = 0, .lightmaps = false}})
        EXPECT_TRUE(isNear(lightAt(lit(keys, options), {0, 0, 0}), {100, 50, 0}, 1.1F));
    EXPECT_NEAR(gridAt(lit({{"_sunlight2", "100"}}, directOnly()), {0, 0, 128}).directed[0].r, 100, 2);

    const Level open = bake(game, world(box({-64, -64, -16}, {64, 64, 0}), keys) + playerStart());
    EXPECT_TRUE(isNear(lightAt(open, {0, 0, 0}), {100, 50, 0}, 1.1F));
    EXPECT_TRUE(isNear(lightAt(open, {0, 0, -16}, -kUp), {100, 50, 0}, 1.1F));
}

struct Occlusion : Controls {
    Occlusion() { shape = {{-512, -512, 0}, {512, 512, 64}, "test/white", "test/white", "test/white"}; }
    /// The floor gets 100 of red from a lamp, and 100 of green as ambient light.
    Level litWith(Keys keys, const LightOptions& options = {.sampleSize = 128, .bounces = 0}) {
        keys.insert(keys.end(), {{"_dirt", "1"}, {"_ambient", "100"}, {"_color", "0 1 0"}, {"gridsize", "128 128 32"}});
        return lit(keys, options, light({0, 0, 49}, 100 * 48 * 48 / 7500.0, {{"_color", "1 0 0"}}));
    }
    Vec3 floorWith(const Keys& keys, const LightOptions& options = {.sampleSize = 128, .bounces = 0}) {
        return lightAt(litWith(keys, options), {0, 0, 0}) + Vec3(kRounding, kRounding, 0);
    }
    /// With a ceiling 63 up and a depth of 128, the means of 1 - 63 / (128 cos) over the three bands of rays are 0.475,
    /// 0.269 and 0.
    static constexpr float kClosedIn = 0.248F;
};

TEST_F(Occlusion, HasADistanceAnExponentAndAFullFraction) {
    const auto left = [](float occlusion) { return Vec3(100, 100, 0) * (1 - occlusion); };
    EXPECT_TRUE(isNear(floorWith({}), left(kClosedIn), 2));
    EXPECT_TRUE(isNear(floorWith({{"_dirtdepth", "60"}}), left(0), 0.6F));
    EXPECT_TRUE(isNear(floorWith({{"_dirtgain", "2"}}), left(kClosedIn * kClosedIn), 2));
    EXPECT_TRUE(isNear(floorWith({{"_dirtfull", "0.5"}}), left(2 * kClosedIn), 3));
    EXPECT_TRUE(isNear(floorWith({{"_dirtfull", "0.2"}, {"_dirtscale", "0.6"}}), left(0.6F), 1.1F));
    EXPECT_TRUE(
        isNear(floorWith({{"_dirt", "-1"}}, {.sampleSize = 128, .bounces = 0, .dirt = DirtOptions{}}), left(0), 0.6F));
}

TEST_F(Occlusion, HasStrengthsOnDirectAndIndirectLight) {
    // Wholly occluded, so each kind keeps 1 - its strength. Green then bounces once, and keeps that share again.
    const Keys keys{{"_dirtfull", "0.01"}, {"_dirtdirect", "0.25"}, {"_dirtindirect", "0.5"}};
    EXPECT_TRUE(isNear(floorWith(keys), {75, 50, 0}, 0.6F));
    EXPECT_NEAR(floorWith(keys, {.sampleSize = 128, .bounces = 1}).g, 50 + 25 * kWhite, 0.6);
    EXPECT_NEAR(floorWith(keys, kPaths).g, 50 + 25 * kWhite, 1.5);
    EXPECT_NEAR(floorWith(keys, {.bounces = 0, .lightmaps = false}).g, 50, 0.6);
}

TEST_F(Occlusion, ReachesTheGridIfAsked) {
    // Midway between two planes that are one depth apart, a sphere is (1 - ln 2) / 2 closed in.
    EXPECT_EQ(gridAt(litWith({{"_dirtdepth", "64"}}), {0, 0, 32}).ambient[0].g, 100);
    const Level level = litWith({{"_dirtdepth", "64"}, {"_dirtgrid", "1"}, {"_dirtindirect", "0.5"}});
    EXPECT_NEAR(gridAt(level, {0, 0, 32}).ambient[0].g + kRounding, 100 - 50 * 0.1534, 1);
    const float beside = gridAt(litWith({}), {128, 0, 32}).directed[0].r;
    EXPECT_NEAR(gridAt(level, {128, 0, 32}).directed[0].r, beside * (1 - 0.1534), 1);
}

TEST_F(Occlusion, AnEntityCanRefuseIt) {
    const std::string plate = entity("func_group", {{"_dirt", "-1"}}, box({-64, -64, 0}, {64, 64, 1}));
    const Level level = lit({{"_dirt", "1"}, {"_ambient", "100"}}, {.sampleSize = 64, .bounces = 0}, plate);
    EXPECT_NEAR(lightAt(level, {0, 0, 1}).r, 100, 0.1);
}

struct Detail : Controls {
    Detail() { shape = {{-512, -256, 0}, {496, 240, 240}, "test/white", "test/white", "test/white"}; }
    static std::string volume(const DVec3& min, const DVec3& max) {
        return entity("func_importance", {}, box(min, max, "common/trigger"));
    }
    const LightOptions noGrid{.bounces = 1, .grid = {.enabled = false}};
};

TEST_F(Detail, OutsideTheVolumeBounceTakesFewRaysButIsWhole) {
    const Keys keys{{"_ambient", "100"}};
    const std::string aloft = volume({-8, -8, 1000}, {8, 8, 1016});
    const Baked all = baked(keys, noGrid);
    const Baked coarse = baked(keys, noGrid, aloft);
    // One cell for 8 x 8 luxels is a sixteenth, and the strips that are left at the edges add to that.
    EXPECT_LT(coarse.counts.rays, all.counts.rays / 6);
    EXPECT_TRUE(isNear({floorRange(coarse.level, {-512, -256}, {496, 240}, 40), 0}, {155, 155, 0}, 0.1F));
    EXPECT_EQ(coarse.level.models.size(), 1U);
    EXPECT_EQ(coarse.level.entities.size(), all.level.entities.size());
    EXPECT_NEAR(gridAt(lit(keys, {.bounces = 1}, aloft), {384, 128, 128}).directed[0].r, 100 * kWhite, 4);
    EXPECT_EQ(baked(keys, kPaths, aloft).counts.rays, baked(keys, kPaths).counts.rays / 16);
}

TEST_F(Detail, InsideTheVolumeNothingChangesAndOutsideNothingLeaks) {
    brushes = box({300, -256, 0}, {308, 240, 240}) + box({-300, -20, 0}, {-260, 20, 90}, "test/grey", true);
    const std::string lamp = light({-100, 0, 128}, 400) + playerStart({400, 0, 24});
    const Level all = lit({}, noGrid, lamp);
    const Level part = lit({}, noGrid, lamp + volume({-512, -256, 0}, {-64, 240, 240}));
    for (int x = -496; x < 290; x += 16)
        EXPECT_NEAR(red(part, static_cast<float>(x), 32), red(all, static_cast<float>(x), 32), x < -128 ? 0.1 : 3) << x;
    EXPECT_EQ(floorRange(part, {309, -256}, {496, 240}, 24).y, 0);
}

TEST_F(Detail, TheLevelScaleSetsTheRays) {
    const auto rays = [&](const char* scale) {
        const Baked result = baked({{"_ambient", "100"}, {"_levelscale", scale}}, noGrid);
        EXPECT_NEAR(lightAt(result.level, {0, 0, 0}).r, 155, 0.1);
        return static_cast<double>(result.counts.rays);
    };
    const double plain = rays("1");
    EXPECT_NEAR(rays("2") / plain, 0.25, 0.08);
    EXPECT_EQ(rays("0.5") / plain, 2);
}

} // namespace
} // namespace q3kiln::test
