#include "tests/light/lit_level.h"
#include "tests/support/error_text.h"

#include "bsp/file/layers_lump.h"
#include "bsp/level/light_styles.h"
#include "core/parallel.h"
#include "light/settings/light_settings.h"
#include "q3kiln/bsp/file/bsp_file.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace q3kiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr float kPi = std::numbers::pi_v<float>;

class LayersTest : public testing::Test {
protected:
    LayersTest() { game.addShader("test/sky", "surfaceparm sky\nsurfaceparm nolightmap\nq3map_sun 1 1 1 60 30 45"); }

    void light(const std::string& mapText) { read(bake(game, mapText, options)); }

    void read(Level lit) {
        level = std::move(lit);
        baked = readLayers(level, game.diagnostics);
    }

    std::vector<std::string> names() const {
        std::vector<std::string> found;
        std::ranges::transform(baked.layers, std::back_inserter(found), &PageLayer::name);
        return found;
    }

    Vec3 layerAt(const std::string& name, const Vec3& point, const Vec3& normal = kUp) const {
        const SurfacePoint at = surfacesAt(level, point, normal).at(0);
        const auto layer = std::ranges::find(baked.layers, name, &PageLayer::name) - baked.layers.begin();
        return bilinear(baked.layers.at(layer).pages.at(at.surface->lightmap[0]), at.vertex.lightmapUv[0]);
    }

    /// In units, where a luxel is 16.
    float distanceAt(const std::string& name, const Vec2& point) const {
        return (layerAt(name, Vec3(point, 0)).r / 127.5F - 1) * 4 * 16;
    }

    const LightProbe& probeAt(std::size_t set, const Vec3& point) const {
        const std::vector<LightProbe>& probes = baked.probeSets.at(set).probes;
        return probes.at(std::ranges::find(probes, point, &LightProbe::position) - probes.begin());
    }

    void expectPartsSumToWhole() const {
        const Level whole = withStylesOn(level);
        for (float x = -120; x <= 120; x += 10) {
            const Vec3 point{x, x / 3, 0};
            EXPECT_TRUE(isNear(layerAt("direct", point) + layerAt("indirect", point), lightAt(whole, point), 0.01F));
        }
    }

    Game game;
    LightOptions options = directOnly();
    Level level;
    BakedLayers baked;
};

std::string start() {
    return playerStart({-100, -100, 32});
}

/// A light of 100 at a height of 128 gives the floor under it 7500 * 100 / 128^2.
constexpr float kUnderLight = 45.8F;

std::string litCube(const Keys& keys = {}, const std::string& more = "") {
    return world(room(whiteCube()), keys) + start() + test::light({0, 0, 128}, 100) + more;
}

TEST_F(LayersTest, DirectAndIndirectLightAreApartAndSumToTheWhole) {
    options = {.layers = {.direct = true, .indirect = true}};
    light(litCube({{"_ambient", "10"}}));
    expectPartsSumToWhole();
    EXPECT_TRUE(isNear(layerAt("direct", {0, 0, 0}), Vec3{kUnderLight}, 1.5F));
    // The walls get 7500 * 100 * 4 pi / (6 * 256^2) = 24 on average, and 10 more. Each bounce keeps 0.55 of that.
    EXPECT_TRUE(isNear(layerAt("indirect", {0, 0, 0}), Vec3{10 + 34 * 0.55F / 0.45F}, 3));
}

TEST_F(LayersTest, TheyStillSumWithToneDirtFloodlightAndStyles) {
    options = {.quality = Quality::Draft, .dirt = DirtOptions{}, .floodLight = true, .tone = {.gamma = 2}};
    light(litCube({{"_lightlayers", "Direct, indirect"}}, test::light({60, 20, 40}, 20, {{"style", "3"}})));
    EXPECT_TRUE(hasStyledLight(level));
    expectPartsSumToWhole();
}

TEST_F(LayersTest, FloodlightIsIndirectAtEveryQuality) {
    options = {.sampleSize = 128, .bounces = 0, .floodLight = true, .layers = {.direct = true, .indirect = true}};
    for (const Quality quality : {Quality::Normal, Quality::Reference}) {
        options.quality = quality;
        light(litCube());
        EXPECT_GT(layerAt("indirect", {0, 0, 0}).r, 10);
        EXPECT_NEAR(layerAt("direct", {0, 0, 0}).r, kUnderLight, 5);
    }
}

TEST_F(LayersTest, OcclusionIsTheShareOfTheViewThatWallsTake) {
    options = {.quality = Quality::Final, .sampleSize = 8, .bounces = 0};
    options.layers = {.occlusion = true, .occlusionDistance = 96};
    light(world(room({{-128, -128, 0}, {128, 128, 64}, "test/grey", "test/grey", "test/sky"})) + start());
    EXPECT_EQ(layerAt("occlusion", {0, 0, 0}).r, 255) << "the sky is open";

    light(litCube());
    // Seen from above, a wall at a share s of the distance cuts a segment off the disc of directions.
    const auto open = [](float s) { return 255 * (1 - (std::acos(s) - s * std::sqrt(1 - s * s)) / kPi); };
    EXPECT_NEAR(layerAt("occlusion", {80, 0, 0}).r, open(0.5F), 3);
    EXPECT_NEAR(layerAt("occlusion", {112, 0, 0}).r, open(1.0F / 6), 3);
    // At its border, the filter's middle is up to half a luxel in, where s is 1 / 12.
    const auto between = [](float low, float high) { return testing::AllOf(testing::Ge(low), testing::Le(high)); };
    EXPECT_THAT(layerAt("occlusion", {127.9F, 0, 0}).r, between(open(0), open(1.0F / 12)));
    // Two walls leave 1 / 4 + (2 s + s^2) / pi.
    EXPECT_THAT(layerAt("occlusion", {127.9F, 127.9F, 0}).r, between(255 * 0.25F, 255 * 0.305F));
}

TEST_F(LayersTest, TheDirectionPointsAtTheLightAndItsStrengthScalesTheLean) {
    // From 96 units to the side, the light's direction has a slope of 96 / 127.
    for (const float strength : {0.0F, 1.0F, 2.0F}) {
        options.layers = {.direction = true, .directionStrength = strength};
        light(litCube());
        EXPECT_TRUE(isNear(layerAt("direction", {0, 96, 0}) / 127.5F - 1.0F,
                           glm::normalize(Vec3(0, -96 * strength, 127)), 0.01F));
        EXPECT_TRUE(level.deluxemaps.empty());
    }
}

TEST_F(LayersTest, AShadowsEdgeCrossesZeroWhereItTrulyIs) {
    // The edge y = 0.3 x + 7 of a slab, half way from the samples at a height of 1 to the light, doubles on the floor.
    const std::string slab = brush({{{{0, 7, 100}, {0, 7, 101}, {100, 37, 101}}},
                                    {{{0, 0, 101}, {0, 1, 101}, {1, 0, 101}}},
                                    {{{0, 0, 100.875}, {1, 0, 100.875}, {0, 1, 100.875}}},
                                    {{{0, 256, 0}, {1, 256, 0}, {0, 256, 1}}},
                                    {{{256, 0, 0}, {256, 0, 1}, {256, 1, 0}}},
                                    {{{-256, 0, 0}, {-256, 1, 0}, {-256, 0, 1}}}},
                                   "test/grey", true);
    for (const Quality quality : {Quality::Draft, Quality::Normal}) {
        options.quality = quality;
        light(world(room() + slab) + start() + test::light({0, 0, 201}, 300, {{"_shadowmap", "Key light"}}));
        ASSERT_THAT(names(), ElementsAre("shadow_key_light"));
        const Vec2 lit = glm::normalize(Vec2(0.3F, -1));
        for (float x = -255; x <= 255; x += 3) {
            const Vec2 edge{x, 0.3F * x + 14};
            EXPECT_NEAR(distanceAt(names()[0], edge), 0, 0.5F) << x << ": within 1/32 of a luxel, up to the walls";
            if (std::abs(x) > 200)
                continue;
            for (const float away : {-40.0F, -5.0F, 5.0F, 40.0F})
                EXPECT_NEAR(distanceAt(names()[0], edge + lit * away), away, 0.5F) << x;
        }
        EXPECT_NEAR(distanceAt(names()[0], {0, 200}), -64, 0.01F);
    }
}

TEST_F(LayersTest, TheSunsShadowFallsAsFarAsTheWallIsHighAndStaysOnItsSide) {
    addShadowMaps("SUN,nobody", options.layers);
    light(world(room({.max = {256, 256, 101}, .ceiling = "test/sky"}) + box({-2, -256, 0}, {2, 256, 101})) + start() +
          playerStart({100, 0, 32}));
    ASSERT_THAT(names(), ElementsAre("shadow_sun"));
    EXPECT_THAT(game.messages(), HasSubstr("has the targetname \"nobody\""));
    EXPECT_TRUE(isNear(baked.layers[0].source, Vec3(0.612F, 0.354F, 0.707F), 0.001F));
    // It stands 45 degrees up and 30 from +X, so a height of 100 throws a shadow of 100 cos 30 along X.
    EXPECT_NEAR(distanceAt("shadow_sun", {256 - 86.6F, -100}), 0, 0.5F);
    EXPECT_NEAR(distanceAt("shadow_sun", {-2 - 86.6F, -100}), 0, 0.5F);
    for (float y = -250; y < 150; y += 7) {
        EXPECT_LT(distanceAt("shadow_sun", {-2.1F, y}), 0) << y;
        EXPECT_GT(distanceAt("shadow_sun", {2.1F, y}), 0) << y;
    }
}

TEST_F(LayersTest, LightsAreChosenByNameOrKeyAndGetNamesOfTheirOwn) {
    options.quality = Quality::Draft;
    addShadowMaps("lamp", options.layers);
    const auto lamp = [](const Keys& keys) { return test::light({0, 0, 64}, 10, keys); };
    light(litCube({{"_shadowmaps", "other"}}, lamp({{"targetname", "lamp"}}) + lamp({{"targetname", "lamp"}}) +
                                                  lamp({{"_shadowmap", "0"}}) + lamp({{"_shadowmap", "1"}}) +
                                                  lamp({{"targetname", "other"}}) + lamp({{"_shadowmap", "../a"}})));
    EXPECT_THAT(names(), ElementsAre("shadow_lamp", "shadow_lamp_2", "shadow_light", "shadow_other", "shadow____a"));
    EXPECT_THAT(errorText([&] { light(litCube({{"_lightlayers", "dirt"}})); }), HasSubstr("_lightlayers takes direct"));
    EXPECT_THAT(errorText([&] { addShadowMaps(std::string(300, 'a'), options.layers); }), HasSubstr("at most 254"));
}

TEST_F(LayersTest, AProbeGivesTheIrradianceOfALightAndOfAmbientLight) {
    light(litCube({{"_ambient", "10"}, {"_probes", "1"}}));
    // Three bands give the clamped cosine as 3/32 + c / 2 + 15 c^2 / 32.
    for (const LightProbe& probe : {probeAt(0, {64, -64, 128}), probeAt(1, {48, 16, 48})}) {
        const Vec3 toLight = Vec3(0, 0, 128) - probe.position;
        for (const Vec3& normal : {kUp, -kUp, glm::normalize(toLight), glm::normalize(Vec3(1, 2, 3))}) {
            const float c = glm::dot(normal, glm::normalize(toLight));
            const float light = 7500 * 100 / glm::dot(toLight, toLight) * (3 + 16 * c + 15 * c * c) / 32;
            EXPECT_TRUE(isNear(lightFacing(probe.light, normal), Vec3{10 + light}, 0.2F));
        }
    }
}

TEST_F(LayersTest, AProbeHasBounceAndTone) {
    // Where the walls send back an even light, a probe gets what they get: 0.55 / 0.45 of the ambient light again.
    options = {.grid = {.enabled = false}, .layers = {.probes = true}};
    for (const float gamma : {1.0F, 2.0F}) {
        options.tone.gamma = gamma;
        light(world(room(whiteCube()), {{"_ambient", "45"}}) + start());
        for (const Vec3& normal : {kUp, -kUp, Vec3(1, 0, 0)})
            EXPECT_NEAR(lightFacing(probeAt(0, {0, 0, 128}).light, normal).r, 255 * std::pow(100 / 255.0F, 1 / gamma),
                        3);
    }
}

TEST_F(LayersTest, AProbeNearOpenGroundGetsItsSkyLight) {
    game.addShader("test/dome", "surfaceparm sky\nsurfaceparm nolightmap\nq3map_skylight 100 4\nq3map_lightRGB 1 1 1");
    options.layers.probes = true;
    light(world(room({.walls = "test/dome", .ceiling = "test/dome"})) + start());
    const Harmonics& light = probeAt(1, {16, 16, 16}).light;
    EXPECT_NEAR(lightFacing(light, kUp).r, lightAt(level, {16, 16, 0}).r, 2);
    EXPECT_NEAR(lightFacing(light, kUp).r, 55, 5);
    EXPECT_NEAR(lightFacing(light, -kUp).r, 0, 3);
}

TEST_F(LayersTest, ProbesAreAboveFloorsWithHeadroomAndKnowTheirWalls) {
    options.layers.probes = true;
    const Bounds pillar{{32, 32, 0}, {96, 96, 256}};
    light(world(room(whiteCube()) + box(pillar.min, pillar.max) + box({-128, 64, 24}, {-64, 128, 30}) +
                box({64, -128, 0}, {128, -64, 256}, "common/clip")) +
          start() + test::light({0, 0, 128}));
    // 8 x 8 columns, less four each for the pillar and the clip. The shelf's replace those of the floor under it.
    EXPECT_EQ(baked.probeSets.at(1).probes.size(), 2 * (64 - 4 - 4));
    EXPECT_NO_THROW(probeAt(1, {-112, 112, 30 + 16}));
    for (const ProbeSet& set : baked.probeSets)
        for (const LightProbe& probe : set.probes)
            EXPECT_TRUE(!pillar.contains(probe.position) &&
                        Bounds({-128, -128, 0}, {128, 128, 256}).contains(probe.position));
    EXPECT_THAT(probeAt(1, {16, 48, 16}).walls,
                testing::UnorderedElementsAre(Vec3(17, 0, 0), Vec3(0, 0, -17), Vec3{0}, Vec3{0}, Vec3{0}, Vec3{0}));
}

class AllLayersTest : public LayersTest {
protected:
    AllLayersTest() {
        options = {.quality = Quality::Draft, .layers = {.probes = true}};
        enableLayers("all", options.layers);
    }

    static std::string mapText(double x = 0) {
        return world(room(whiteCube()) + box({-32, -32, 0}, {32, 32, 64})) + start() +
               test::light({x, 0, 128}, 100, {{"_shadowmap", "1"}}) +
               test::light({-90, 0, 90}, 10, {{"_shadowmap", "still"}});
    }
};

TEST_F(AllLayersTest, TheyChangeNoOtherLightAndAreTheSameOnAnyThreads) {
    withThreads(1, [&] { light(mapText()); });
    withThreads(3, [&] { EXPECT_TRUE(bake(game, mapText(), options) == level); });
    for (SourceEntity& lamp : level.source->lights)
        lamp.keys.erase("_shadowmap");
    const Level plain = bakeLight(level, game.assets(), {.quality = Quality::Draft}, game.diagnostics).level;
    EXPECT_TRUE(plain.extraLumps.empty());
    EXPECT_TRUE(plain.lightmaps == level.lightmaps && plain.grid == level.grid);
}

TEST_F(AllLayersTest, AResidentBakerFollowsALightThatMoves) {
    const auto assets = std::make_shared<const Assets>(game.assets());
    Baker baker;
    baker.bake(game.compile(mapText()).level, assets, options, game.diagnostics);
    const BakedLayers moved = readLayers(
        baker.bake(game.compile(mapText(90)).level, assets, options, game.diagnostics).level, game.diagnostics);
    light(mapText(90));
    ASSERT_EQ(moved.layers.size(), 6);
    for (std::size_t layer = 0; layer < moved.layers.size(); ++layer) {
        const std::vector<Rgba8>& clean = baked.layers[layer].pages[0].pixels;
        for (std::size_t texel = 0; texel < clean.size(); ++texel)
            ASSERT_TRUE(isNear(moved.layers[layer].pages[0].pixels[texel], clean[texel], 1)) << names()[layer];
    }
    const std::vector<LightProbe>& probes = baked.probeSets.at(1).probes;
    for (std::size_t probe = 0; probe < probes.size(); ++probe)
        ASSERT_TRUE(isNear(lightFacing(moved.probeSets.at(1).probes.at(probe).light, kUp),
                           lightFacing(probes[probe].light, kUp), 0.2F));
}

TEST_F(AllLayersTest, TheLumpIsCheckedWhenItIsRead) {
    light(mapText());
    const BakedLayers whole = baked;
    read(decodeBsp(encodeBsp(level), "a.bsp", game.diagnostics));
    EXPECT_TRUE(baked.layers == whole.layers && baked.probeSets == whole.probeSets);

    const Level good = level;
    const auto changed = [&](const std::function<void(std::string&)>& change) {
        Level other = good;
        change(other.extraLumps.at(0).bytes);
        read(std::move(other));
    };
    for (std::size_t size = 0; size < good.extraLumps[0].bytes.size(); size += 1 + size / 2)
        EXPECT_THAT(errorText([&] { changed([&](std::string& lump) { lump.resize(size); }); }), HasSubstr("damaged"));
    EXPECT_THAT(errorText([&] { changed([](std::string& lump) { lump[lump.find("direct")] = '/'; }); }),
                HasSubstr("damaged"));
    EXPECT_THAT(errorText([&] { changed([](std::string& lump) { lump.back() = '\x7f'; }); }), HasSubstr("damaged"));
    changed([](std::string& lump) { lump[0] = 2; });
    EXPECT_THAT(game.messages(), HasSubstr("a later q3kiln"));

    level = good;
    level.surfaces[0].vertices[0].lightmapUv[0].x += 0.25F;
    read(level);
    EXPECT_TRUE(baked.layers.empty());
    EXPECT_THAT(game.messages(), HasSubstr("another tool has changed"));
}

} // namespace
} // namespace q3kiln::test
