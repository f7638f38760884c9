// Opens the BSP that release 0.1 made from tests/released/0.1/game/maps/tiny.map.

#include "bsp/file/container.h"
#include "bsp/file/layers_lump.h"
#include "bsp/file/scripted_light.h"
#include "bsp/level/light_styles.h"
#include "q3kiln/bsp/file/bsp_file.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace q3kiln::test {
namespace {

using testing::ElementsAre;
using testing::Field;

class ReleasedBsp : public testing::Test {
protected:
    void TearDown() override { EXPECT_THAT(diagnostics.messages(), testing::IsEmpty()); }

    /// The first surface of the entity with that number in the map.
    const Surface& surfaceOf(int entity) const {
        const auto found = std::ranges::find(level.surfaces, entity, [](const Surface& s) { return s.place.entity; });
        return level.surfaces.at(found - level.surfaces.begin());
    }

    void takeStyles() {
        takeLightFromScript(
            level, assets, [&](const std::string& path) { return assets.image(path); }, "tiny.bsp", diagnostics);
    }

    Diagnostics diagnostics;
    const Assets assets{
        {.folders = {Q3KILN_SOURCE_DIR "/tests/released/0.1/tiny.pk3", Q3KILN_SOURCE_DIR "/tests/released/0.1/game"}},
        diagnostics};
    const std::string bytes = assets.read("maps/tiny.bsp").value().bytes;
    Level level = decodeBsp(bytes, "tiny.bsp", diagnostics);
};

TEST_F(ReleasedBsp, HoldsVersionOneOfEachLump) {
    const std::vector<ExtraLump> lumps = bsp_file::splitLumps(bytes, "").extras;
    std::vector<std::string> names;
    for (const ExtraLump& lump : lumps) {
        names.push_back(lump.name);
        const bool hasVersion = lump.name != "Q3KILN_SHADERS";
        EXPECT_EQ(lump.bytes.starts_with(std::string("\1\0\0\0", 4)), hasVersion) << lump.name;
    }
    EXPECT_THAT(names, testing::UnorderedElementsAre("Q3KILN", "Q3KILN_LAYERS", "Q3KILN_SHADERS", "Q3KILN_STYLES"));
}

TEST_F(ReleasedBsp, KeepsItsLightsAndGroups) {
    const LevelSource& source = level.source.value();
    EXPECT_EQ(source.mapName, "tiny.map");
    EXPECT_TRUE(source.sealed);
    EXPECT_EQ(source.sampleSize, 16);
    EXPECT_EQ(source.minSampleSize, 1);
    ASSERT_EQ(source.lights.size(), 3U);
    EXPECT_EQ(source.lights[0].keys.text({"_color"}), "1 0.5 0.25");
    EXPECT_EQ(source.lights[2].keys.text({"target"}), "spot");
    EXPECT_EQ(source.lights[2].place.entity, 6);
    EXPECT_EQ(source.entityPlaces.at(1).entity, 3);
    EXPECT_THAT(source.groups, ElementsAre(Group{"Props", true, -1}, Group{"Lamps", false, 0}));
    EXPECT_THAT(source.importance, ElementsAre(testing::SizeIs(6)));
}

TEST_F(ReleasedBsp, KeepsEachSurfacesSettings) {
    const BakeSettings& prop = surfaceOf(1).bake;
    EXPECT_EQ(surfaceOf(1).place.group, 0);
    EXPECT_EQ(prop.sampleScale, 0.5F);
    EXPECT_EQ(prop.castShadows, 2);
    EXPECT_EQ(prop.receiveShadows, 3);
    EXPECT_EQ(prop.ambient, Vec3{9});
    EXPECT_EQ(prop.shadeAngle, 30);
    EXPECT_EQ(prop.diffuseBoost, 1.5F);
    EXPECT_EQ(prop.lightBoost, 2);
    EXPECT_FALSE(prop.dirty);
    EXPECT_EQ(surfaceOf(2).bake.sampleSize, 4);

    const Surface& model = surfaceOf(8);
    EXPECT_EQ(model.bake.charting.method, Charting::Method::Unwrap);
    EXPECT_EQ(model.bake.charting.stretch, 1.5F);
    EXPECT_NEAR(glm::distance(model.vertices[0].unwrapped.uv, model.vertices[1].unwrapped.uv),
                glm::distance(model.vertices[0].position, model.vertices[1].position), 1e-3F);
}

TEST_F(ReleasedBsp, LosesNothingOnBeingWrittenAgain) {
    EXPECT_TRUE(decodeBsp(encodeBsp(level), "again.bsp", diagnostics) == level);
}

TEST_F(ReleasedBsp, GivesBackItsOwnShadersAndItsStyledLight) {
    EXPECT_FALSE(hasStyledLight(level));
    takeStyles();
    EXPECT_THAT(level.surfaces, testing::Contains(Field(&Surface::styles, LightStyles{0, 1, kNoStyle, kNoStyle})));
    for (const Surface& surface : level.surfaces)
        EXPECT_THAT(level.shaders[surface.shader].name, testing::StartsWith("textures/tiny/"));
}

TEST_F(ReleasedBsp, HasLayersThatSumToItsLightAndBothSetsOfProbes) {
    takeStyles();
    level = withStylesOn(level);
    const BakedLayers baked = readLayers(level, diagnostics);
    std::vector<std::pair<std::string, LayerKind>> layers;
    layers.reserve(baked.layers.size());
    for (const PageLayer& layer : baked.layers)
        layers.emplace_back(layer.name, layer.kind);
    using enum LayerKind;
    using testing::Pair;
    ASSERT_THAT(layers, ElementsAre(Pair("direct", Light), Pair("indirect", Light), Pair("occlusion", Occlusion),
                                    Pair("direction", Direction), Pair("shadow_lamp", PointShadow),
                                    Pair("shadow_sun", SunShadow)));
    EXPECT_EQ(baked.layers[2].range, 128);
    EXPECT_EQ(baked.layers[4].source, Vec3(0, 0, 96));

    const Surface& floor = surfaceOf(0);
    const auto texel = [&](const std::vector<Image>& pages) {
        return IVec3(texelNear(pages.at(floor.lightmap[0]), floor.vertices[0].lightmapUv[0] * 128.0F));
    };
    EXPECT_GT(texel(baked.layers[1].pages).r, 5);
    EXPECT_EQ(texel(baked.layers[0].pages) + texel(baked.layers[1].pages), texel(level.lightmaps));

    ASSERT_THAT(baked.probeSets, ElementsAre(Field(&ProbeSet::name, "grid"), Field(&ProbeSet::name, "floor")));
    EXPECT_EQ(baked.probeSets[0].reach, Vec3(32, 32, 64));
    EXPECT_EQ(baked.probeSets[0].probes.size() + baked.probeSets[1].probes.size(), 83U);
}

} // namespace
} // namespace q3kiln::test
