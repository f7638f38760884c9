// What an export takes straight from the bake.

#include "bsp/level/baked_layers.h"
#include "bsp/lights/level_lights.h"
#include "export/build_scene.h"
#include "q3kiln/light/light.h"
#include "tests/support/test_map.h"

#include <gtest/gtest.h>
#include <tinyexr.h>

#include <algorithm>

namespace q3kiln::test {
namespace {

class BakedExport : public testing::Test {
protected:
    void bake(const std::string& map) {
        baked = bakeLight(game.compile(map + playerStart()).level, game.assets(), light, game.diagnostics);
    }
    Scene exported(const Lighting* lighting) {
        return buildScene(baked.level, "room", "art", game.assets(), options, game.diagnostics, lighting);
    }

    static const LightmapLayer& layer(const Scene& scene, const std::string& name) {
        return scene.lightmaps.at(std::ranges::find(scene.lightmaps, name, &LightmapLayer::name) -
                                  scene.lightmaps.begin());
    }

    /// The red of each texel of a layer's first EXR.
    static std::vector<float> reds(const Scene& scene, const std::string& name) {
        const std::string& bytes = scene.attachments.at(layer(scene, name).tiles.at(0).file).bytes;
        float* rgba = nullptr;
        IVec2 size{0};
        EXPECT_EQ(LoadEXRFromMemory(&rgba, &size.x, &size.y, reinterpret_cast<const unsigned char*>(bytes.data()),
                                    bytes.size(), nullptr),
                  TINYEXR_SUCCESS);
        std::vector<float> values(static_cast<std::size_t>(size.x) * size.y);
        for (std::size_t texel = 0; texel < values.size(); ++texel)
            values[texel] = rgba[4 * texel];
        std::free(rgba);
        return values;
    }

    static std::vector<double> intensities(const Scene& scene) {
        std::vector<double> found;
        for (const SceneNode& node : scene.nodes)
            if (node.light)
                found.push_back(node.light->intensity);
        return found;
    }

    Game game;
    LightOptions light{.quality = Quality::Draft, .bounces = 0};
    ExportOptions options;
    Baked baked;
};

TEST_F(BakedExport, HdrLayersAreNeitherClampedNorRounded) {
    light.layers.direct = light.layers.indirect = true;
    options.range = LightRange::Hdr;
    // 1000 levels under the lamp, and a level and a half everywhere.
    bake(world(room(), {{"_ambient", "1.5"}}) + test::light({0, 0, 76}, 750));
    const Scene straight = exported(&baked.lighting);
    EXPECT_NEAR(std::ranges::max(reds(straight, "direct")) / srgbToLinear(1000 * 4 / 255.0F), 1, 0.01);
    EXPECT_NEAR(std::ranges::max(reds(straight, "indirect")) / srgbToLinear(1.5F * 4 / 255), 1, 0.01);

    const Scene stored = exported(nullptr);
    EXPECT_NEAR(std::ranges::max(reds(stored, "direct")) / srgbToLinear(254 * 4 / 255.0F), 1, 0.01);
    EXPECT_NEAR(std::ranges::max(reds(stored, "indirect")) / srgbToLinear(4 / 255.0F), 1, 0.01);
}

TEST_F(BakedExport, LayersOfBytesAreThoseOfTheBspEvenWithStyles) {
    light.layers.direct = light.layers.occlusion = true;
    bake(world(room()) + test::light({0, 0, 76}, 100) + test::light({200, 0, 40}, 20, {{"style", "2"}}));
    const Scene straight = exported(&baked.lighting);
    const Scene stored = exported(nullptr);
    for (const char* name : {"direct", "occlusion"})
        EXPECT_TRUE(straight.images.at(layer(straight, name).tiles.at(0).file).bytes ==
                    stored.images.at(layer(stored, name).tiles.at(0).file).bytes)
            << name;
}

TEST_F(BakedExport, PunctualLightsAreThoseThatWereBaked) {
    game.addShader("day", "surfaceparm sky\nq3map_sun 1 1 1 63.75 90 30");
    options.punctualLights = true;
    light.sources.pointScale = 2;
    bake(world(room({.ceiling = "day"}), {{"_noshadersun", "1"}}) + test::light({0, 0, 76}, 85));
    const std::vector<double> plain = intensities(exported(nullptr));
    ASSERT_EQ(plain.size(), 1U);
    EXPECT_NEAR(intensities(exported(&baked.lighting)).at(0) / plain[0], 2, 1e-6);
}

TEST_F(BakedExport, ALightThatNeverFadesIsMatchedAcrossARoom) {
    options.punctualLights = true;
    options.metresPerUnit = 1.0 / 256;
    bake(world(room()) + test::light({0, 0, 76}));
    baked.lighting.lights =
        std::make_shared<LevelLights>(LevelLights{{{{.strength = 63.75F, .falloff = {.exponent = 0}, .entity = 0}}}});
    EXPECT_NEAR(intensities(exported(&baked.lighting)).at(0), std::numbers::pi, 1e-5);
}

} // namespace
} // namespace q3kiln::test
