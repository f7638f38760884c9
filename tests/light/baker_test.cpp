#include "tests/light/lit_level.h"

#include <fmt/core.h>

#include <random>

namespace q3kiln::test {
namespace {

/// The largest difference between two bakes of one level, over lightmaps, vertex colours and the grid, and the sum of
/// the lightmaps' differences as a share of their light.
struct Difference {
    float most = 0;
    double share = 0;
};

Difference differenceOf(const Level& ours, const Level& clean) {
    Difference difference;
    const auto compare = [&](const Vec3& a, const Vec3& b) {
        difference.most = std::max(difference.most, largest(glm::abs(a - b)));
        return glm::dot(glm::abs(a - b), Vec3{1});
    };
    EXPECT_EQ(ours.lightmaps.size(), clean.lightmaps.size());
    double light = 1;
    for (std::size_t page = 0; page < clean.lightmaps.size(); ++page) {
        for (std::size_t texel = 0; texel < clean.lightmaps[page].pixels.size(); ++texel) {
            const Vec3 expected = clean.lightmaps[page].pixels[texel];
            difference.share += compare(ours.lightmaps.at(page).pixels[texel], expected);
            light += glm::dot(expected, Vec3{1});
        }
    }
    difference.share /= light;
    for (std::size_t point = 0; point < clean.grid.size(); ++point) {
        EXPECT_EQ(ours.grid.at(point).styles, clean.grid[point].styles);
        compare(ours.grid[point].ambient[0], clean.grid[point].ambient[0]);
        compare(ours.grid[point].directed[0], clean.grid[point].directed[0]);
    }
    for (std::size_t surface = 0; surface < clean.surfaces.size(); ++surface)
        for (std::size_t vertex = 0; vertex < clean.surfaces[surface].vertices.size(); ++vertex)
            compare(ours.surfaces.at(surface).vertices.at(vertex).colour[0],
                    clean.surfaces[surface].vertices[vertex].colour[0]);
    return difference;
}

class BakerTest : public testing::Test {
protected:
    BakerTest() { setSky("q3map_sun 1 1 1 60 30 50\nq3map_skylight 30 4"); }

    void setSky(const std::string& directives) {
        game.add("scripts/sky.shader",
                 "textures/test/sky\n{\nsurfaceparm sky\nsurfaceparm nolightmap\n" + directives + "\n}\n");
        assets = std::make_shared<const Assets>(game.assets());
    }

    Level compile(const std::string& entities, const Keys& keys) {
        const std::string brushes =
            room({.max = {256, 256, 128}, .ceiling = "test/sky"}) + box({-32, -32, 0}, {32, 32, 96});
        const Map map =
            parseMap(world(brushes, keys) + playerStart({128, 0, 32}) + entities, "a.map", game.diagnostics);
        return compileMap(map, *assets, {}, game.diagnostics).level;
    }

    Baked rebake(const std::string& entities, const Keys& keys = {}) {
        return baker.bake(compile(entities, keys), assets, options, game.diagnostics);
    }

    Baked clean(const std::string& entities, const Keys& keys = {}) {
        return bakeLight(compile(entities, keys), *assets, options, game.diagnostics);
    }

    /// Expects the rebake to be a clean bake but for rounding, and returns its rays.
    std::size_t raysOfExactRebake(const std::string& entities, const Keys& keys = {}) {
        const Baked baked = rebake(entities, keys);
        const Difference difference = differenceOf(baked.level, clean(entities, keys).level);
        EXPECT_LE(difference.most, 1);
        EXPECT_LT(difference.share, 1e-4);
        return baked.counts.rays;
    }

    Game game;
    std::shared_ptr<const Assets> assets;
    LightOptions options;
    Baker baker;
    const std::string lamp = light({128, 128, 64}, 100);
};

TEST_F(BakerTest, FirstBakeIsACleanOne) {
    EXPECT_TRUE(rebake(lamp).level == clean(lamp).level);
}

TEST_F(BakerTest, AmbientBounceAndToneCastNoRay) {
    options.dirt = DirtOptions{};
    const Level before = rebake(lamp).level;
    EXPECT_EQ(raysOfExactRebake(lamp, {{"_ambient", "20"}, {"_color", "1 0 0"}}), 0U);
    EXPECT_EQ(raysOfExactRebake(lamp, {{"_bouncescale", "2"}, {"_bounces", "2"}}), 0U);
    EXPECT_GT(differenceOf(rebake(lamp, {{"_bouncescale", "2"}}).level, before).share, 0.05);
    options.bounceColourRatio = 0;
    options.tone.gamma = 2;
    EXPECT_EQ(raysOfExactRebake(lamp), 0U);
}

TEST_F(BakerTest, NoControlLeavesStaleLight) {
    options.quality = Quality::Draft;
    options.sampleSize = 32;
    const Level plain = rebake(lamp).level;
    const auto check = [&](const std::string& entities, const Keys& keys) {
        const Level changed = rebake(entities, keys).level;
        EXPECT_GT(differenceOf(changed, plain).most, 1);
        EXPECT_LE(differenceOf(changed, clean(entities, keys).level).most, 1);
        EXPECT_LE(differenceOf(rebake(lamp).level, plain).most, 1);
    };
    for (const Keys& keys : std::vector<Keys>{{{"_sourceangle", "20"}},
                                              {{"_environment", "50"}},
                                              {{"_diffuseboost", "3"}},
                                              {{"_dirt", "1"}},
                                              {{"_levelscale", "4"}}}) {
        SCOPED_TRACE(keys[0].first);
        check(lamp, keys);
    }
    check(light({128, 128, 64}, 100, {{"_sourceradius", "48"}}), {});
    check(light({128, 128, 64}, 100, {{"_indirectscale", "4"}}), {});
    check(lamp + entity("func_importance", {}, box({0, 0, 0}, {64, 64, 64})), {});
}

TEST_F(BakerTest, AChangedLightCastsOnlyItsOwnShadowRays) {
    const std::string moved = light({-128, 100, 40}, 150, {{"_color", "1 0 0"}});
    rebake(lamp);
    const std::size_t rays = raysOfExactRebake(moved);
    // With no bounce and no sky, a bake's rays are all shadow rays.
    setSky("");
    options.bounces = 0;
    EXPECT_TRUE(baker.isSettled());
    EXPECT_GT(rays, 0U);
    EXPECT_LE(rays, clean(lamp).counts.rays + clean(moved).counts.rays);
}

TEST_F(BakerTest, ALightThatReachesLittleCostsLittle) {
    const std::size_t first = rebake(lamp).counts.rays;
    EXPECT_LT(raysOfExactRebake(lamp + light({-240, -240, 8}, 0.2)), first / 1000);
}

TEST_F(BakerTest, SunsChangeOnEntitiesAndInScripts) {
    const std::size_t first = rebake(lamp).counts.rays;
    const std::string sun = light({0, 100, 100}, 80, {{"_sun", "1"}, {"target", "aim"}}) +
                            entity("info_null", {{"targetname", "aim"}, {"origin", "40 130 20"}});
    EXPECT_LT(raysOfExactRebake(lamp + sun), first / 2);
    setSky("q3map_sun 1 0 0 90 200 20\nq3map_skylight 30 4");
    EXPECT_LT(raysOfExactRebake(lamp), first / 2);
    setSky("q3map_skylight 70 4");
    raysOfExactRebake(lamp);
}

TEST_F(BakerTest, StylesAndBlurredLightsComeAndGo) {
    options.deluxe = Deluxe::WorldSpace;
    rebake(lamp);
    raysOfExactRebake(lamp + light({-128, 0, 64}, 200, {{"style", "3"}}));
    raysOfExactRebake(lamp + light({-128, 0, 64}, 200, {{"_filterradius", "32"}}));
    raysOfExactRebake(lamp + lamp);
    raysOfExactRebake(lamp);
}

TEST_F(BakerTest, AMistypedIntensityLeavesNoTrace) {
    rebake(lamp);
    rebake(lamp + light({0, 128, 64}, 1e9));
    raysOfExactRebake(lamp);
}

TEST_F(BakerTest, WhatTheKeptHitsCannotGiveStartsAfresh) {
    rebake(lamp);
    for (const Keys& keys : {Keys{{"_floodlight", "1 1 1 256 40"}}, Keys{{"_bounces", "0"}}, Keys{}})
        EXPECT_TRUE(rebake(lamp, keys).level == clean(lamp, keys).level);
}

TEST_F(BakerTest, FiftyRandomEditsStayNearACleanBake) {
    std::mt19937 random(7); // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat
    const auto between = [&](int low, int high) { return low + static_cast<int>(random() % (high - low + 1)); };
    const auto anyLight = [&] {
        return light(DVec3{between(-240, 240), between(-240, 240), between(8, 120)}, between(2, 30),
                     {{"_color", fmt::format("{} {} 9", between(0, 9), between(0, 9))}});
    };
    // More than are traced exactly, so that their sampling matters.
    std::vector<std::string> lights(60);
    std::ranges::generate(lights, anyLight);
    std::string entities;
    Keys keys;
    Level last;
    for (int edit = 0; edit <= 50; ++edit) {
        const int kind = between(0, 9);
        if (kind == 0)
            keys = {{"_ambient", std::to_string(between(0, 10))}};
        else if (kind == 1)
            lights.push_back(anyLight());
        else
            lights[between(0, 59)] = kind == 2 ? "" : anyLight();
        entities.clear();
        for (const std::string& text : lights)
            entities += text;
        last = rebake(entities, keys).level;
    }
    const Level expected = clean(entities, keys).level;
    EXPECT_LT(differenceOf(last, expected).share, 0.01);

    // Wherever settling is interrupted, a bake after it is as good as one before.
    for (const char* task : {"direct light", "sky and faint light", "bounce", "lightgrid"}) {
        ASSERT_FALSE(baker.isSettled());
        Diagnostics impatient;
        impatient.onProgress = [&](const ProgressReport& progress) {
            if (progress.task == task && progress.done > 0 && !progress.finished)
                throw Error("interrupted");
        };
        EXPECT_THROW(baker.settle(compile(entities, keys), impatient), Error);
        rebake(entities + lamp, keys);
        EXPECT_LT(differenceOf(rebake(entities, keys).level, expected).share, 0.01);
    }
    EXPECT_TRUE(baker.settle(compile(entities, keys), game.diagnostics).level == expected);
    EXPECT_TRUE(baker.isSettled());
}

} // namespace
} // namespace q3kiln::test
