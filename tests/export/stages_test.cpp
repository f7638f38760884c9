#include "tests/export/export_fixture.h"

#include "bsp/level/light_styles.h"

#include <nlohmann/json.hpp>

namespace q3kiln {
namespace {

using Blend = Appearance::Blend;
using Json = nlohmann::json;

const std::string kLightmap = "{ map $lightmap\nblendFunc filter\nrgbGen identity }\n";

class Stages : public Export {
protected:
    Stages() {
        game.addTexture("blue", Image(4, 4, Rgba8{0, 60, 200, 255}));
        game.addTexture("red", Image(4, 4, Rgba8{120, 0, 0, 255}));
    }

    Surface& wear(const std::string& body) {
        const std::string name = "it" + std::to_string(level.surfaces.size());
        game.addShader(name, body);
        return addQuad(addPage(Rgb8(32), {8, 8}), name);
    }

    Json gltf() { return Json::parse(files().at(0).bytes); }
    Json script() { return gltf()["materials"][0]["extras"]["script"]; }
    Rgba8 likeness(int material = 0) { return image(build().materials.at(material).baseImage).at(0, 0); }
};

TEST_F(Stages, EveryPartOfAShaderIsData) {
    wear("sort banner\ncull back\npolygonOffset\ndeformVertexes move 0 0 3 triangle 1 2 0.5 4\n"
         "{ animMap 5 textures/blue textures/red\nblendFunc GL_DST_COLOR GL_SRC_ALPHA\nalphaFunc LT128\n"
         "tcGen vector ( 1 0 0 ) ( 0 2 0 )\ntcMod scroll 1 -2\ntcMod rotate 30\nrgbGen wave square 0 1 0 3 }");
    const Json shader = script();
    EXPECT_EQ(shader["version"], 1);
    EXPECT_EQ(shader["sort"], 6);
    EXPECT_EQ(shader["cull"], "front");
    EXPECT_EQ(shader["polygonOffset"], true);
    EXPECT_EQ(shader["deforms"], Json::parse(R"([{"type": "move", "direction": [0, 0, 3], "wave":
        {"shape": "triangle", "base": 1, "amplitude": 2, "phase": 0.5, "frequency": 4}}])"));
    const Json& stage = shader["stages"][0];
    EXPECT_EQ(stage["frames"][1]["file"], "room_textures/red.png");
    EXPECT_EQ(stage["framesPerSecond"], 5);
    EXPECT_EQ(stage["blend"], Json::parse(R"(["dstColor", "srcAlpha"])"));
    EXPECT_EQ(stage["alphaFunc"], "LT128");
    EXPECT_EQ(stage["tcVectors"], Json::parse("[[1, 0, 0], [0, 2, 0]]"));
    EXPECT_EQ(stage["tcMods"], Json::parse(R"([{"type": "scroll", "velocity": [1, -2]},
        {"type": "rotate", "degreesPerSecond": 30}])"));
    EXPECT_EQ(stage["rgbWave"]["shape"], "square");
    EXPECT_EQ(shader["code"]["factor"], "brighter");
}

TEST_F(Stages, OnlyWhatTheLikenessCannotShowGetsCode) {
    wear("{ map textures/blue\nrgbGen identity }\n" + kLightmap + "{ map textures/red\nblendFunc add }");
    wear("{ map $lightmap }\n{ map textures/blue\nblendFunc filter }");
    wear("{ map textures/blue\ntcMod scroll 1 0 }\n" + kLightmap);
    addQuad(0);
    const auto coded = [&] {
        std::vector<bool> flags;
        for (const SceneMaterial& material : build().materials)
            flags.push_back(material.stages.value().needCode);
        return flags;
    };
    EXPECT_THAT(coded(), ElementsAre(false, false, true, false));
    // There the game halves a stage that does not say rgbGen identity.
    options.range = LightRange::Overbright;
    EXPECT_THAT(coded(), ElementsAre(false, true, true, false));
    for (const std::vector<Vec4>& attribute : primitive().forStages)
        EXPECT_TRUE(attribute.empty());
}

TEST_F(Stages, WaterThatBrightensWhatIsBehindItIsBlue) {
    wear("{ map textures/blue\nblendFunc GL_DST_COLOR GL_ONE }\n" + kLightmap);
    // It adds 0.3 of its image to a wall of 0.3.
    EXPECT_THAT(likeness(), IsNear(Vec4(0, 76, 255, 60), 2));
    EXPECT_EQ(scene.materials[0].blend, Blend::Add);
}

TEST_F(Stages, ATintAndWhatIsAddedAfterItBecomeOneBlendedImage) {
    wear("{ map textures/blue\nblendFunc filter }\n{ map textures/red\nblendFunc add }");
    const Vec4 colour = Vec4(likeness()) / 255.F;
    EXPECT_EQ(scene.materials[0].blend, Blend::Alpha);
    EXPECT_THAT(glm::mix(Vec3(0.3F), Vec3(colour), colour.a) * 255.F, IsNear(Vec3(120, 18, 60), 2));
}

TEST_F(Stages, AConstantAlphaAndAnInvertedDecalReachTheLikeness) {
    wear("{ map textures/blue\nblendFunc blend\nalphaGen const 0.5 }");
    wear("{ map textures/red\nblendFunc GL_ZERO GL_ONE_MINUS_SRC_COLOR }");
    EXPECT_THAT(likeness(0), IsNear(Vec4(0, 60, 200, 128), 2));
    EXPECT_THAT(likeness(1), IsNear(Vec4(0, 255, 255, 120), 2));
}

TEST_F(Stages, TheLikenessScrollsOnlyIfAllItsPicturesDo) {
    wear("{ map textures/blue\ntcMod scroll 0.5 0\ntcMod scale 4 4 }");
    wear("{ map textures/blue\ntcMod scroll 0.5 0 }\n{ map textures/red\nblendFunc add }");
    const Json materials = gltf()["materials"];
    EXPECT_EQ(materials[0]["extras"]["scroll"], Json::parse("[2, 0]"));
    EXPECT_FALSE(materials[1]["extras"].contains("scroll"));
}

TEST_F(Stages, VertexAlphaReachesALightmappedSurfaceWithoutTintingIt) {
    wear("{ map textures/blue }\n{ map textures/red\nblendFunc blend\nalphaGen vertex }\n" + kLightmap)
        .vertices[2]
        .colour[0] = {16, 16, 16, 51};
    build();
    EXPECT_TRUE(primitive().colours.empty());
    EXPECT_THAT(primitive().forStages[0].at(2), IsNear(Vec4(Vec3(64 / 255.F), 0.2F), 1e-6));
}

TEST_F(Stages, WholeRepeatsStayWhereAStageWouldNotice) {
    for (const char* mod : {"scroll 1 1", "rotate 10"})
        for (Vertex& vertex : wear(std::string("{ map textures/blue\ntcMod ") + mod + " }").vertices)
            vertex.st += 5;
    build();
    EXPECT_EQ(primitive(0).textureUvs[0], Vec2(0));
    EXPECT_EQ(primitive(1).textureUvs[0], Vec2(5));
}

TEST_F(Stages, EachStyleSlotIsALayerBesideTheWholeLight) {
    level.entities[0].set("_dialect", "quake");
    Surface& quad = addQuad(addPage({10, 0, 0}, {8, 8}));
    quad.styles = {0, 4, 33, kNoStyle};
    quad.lightmap = {0, addPage({0, 20, 0}, {8, 8}), addPage({0, 0, 30}, {8, 8}), kNoLightmap};
    for (Vertex& vertex : quad.vertices)
        vertex.lightmapUv.fill(vertex.st);
    build();
    std::map<std::string, Vec3> light;
    for (const LightmapLayer& layer : scene.lightmaps)
        light[layer.name] = bilinear(image(layer.tiles[0].file), primitive().lightmapUvs[0]);
    EXPECT_EQ(light,
              (std::map<std::string, Vec3>{
                  {"light", {40, 80, 120}}, {"steady", {40, 0, 0}}, {"slot1", {0, 80, 0}}, {"slot2", {0, 0, 120}}}));
    EXPECT_EQ(primitive().forStages[2].at(0), Vec4(1, 2, 0, 0));
    ASSERT_EQ(scene.styles.size(), 2);
    EXPECT_THAT(std::span(scene.styles[0].levels).first(2), ElementsAre(1, 0));
    EXPECT_THAT(scene.styles[1].levels, ElementsAre(1));
}

TEST_F(Stages, ABspWithoutStylesGetsThoseOfTheGridSummed) {
    level.grid = {
        {.ambient = {Rgb8(5), Rgb8(7)}, .directed = {Rgb8(200), Rgb8(100)}, .styles = {0, 3, kNoStyle, kNoStyle}}};
    EXPECT_EQ(withSteadyLightOnly(level).grid[0], (GridPoint{.ambient = {Rgb8(12)}, .directed = {Rgb8(255)}}));
}

TEST_F(Stages, OfTwoDefinitionsTheGamesIsDrawnAndTheCompilersIsCompiled) {
    game.add("scripts/a.shader", "textures/twice\n{\nq3map_surfacelight 5\n{ map textures/red }\n}");
    game.add("scripts/b.shader", "textures/twice\n{\nq3map_surfacelight 9\n{ map textures/blue }\n}");
    addQuad(kNoLightmap, "twice");
    EXPECT_EQ(likeness(), Rgba8(0, 60, 200, 255));
    EXPECT_EQ(scene.materials[0].surfaceLight, 5);
    EXPECT_EQ(scene.materials[0].resolved.lightImage, "textures/red");
}

TEST_F(Stages, QuakesLiquidsRipple) {
    game.addTexture("#water1", Image(4, 4));
    addQuad(kNoLightmap, "#water1");
    EXPECT_EQ(script()["stages"][0]["tcMods"][0]["type"], "warp");
}

} // namespace
} // namespace q3kiln
