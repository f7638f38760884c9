#include "tests/support/test_map.h"

#include <gmock/gmock.h>

#include <random>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;
using Blend = Appearance::Blend;

Shader parsed(const std::string& body) {
    Game game;
    game.addShader("it", body);
    Shader shader = game.assets().shader("textures/it");
    EXPECT_EQ(game.messages(), "");
    return shader;
}

Appearance lookOf(const std::string& body) {
    Game game;
    for (const char* name : {"base", "glow", "chrome"})
        game.addTexture(name, Image(2, 2));
    game.addShader("it", body);
    const Assets assets = game.assets();
    return appearanceOf(assets.shader("textures/it"), assets);
}

TEST(Shaders, LightDirectives) {
    const Shader shader = parsed("q3map_surfaceLight 3e2\nq3map_lightRGB 1 .5 0\nq3map_backsplash 10 4\n"
                                 "q3map_sunExt 1 1 0.5 200 30 60 2 16\nq3map_skylight 80 4 10 70 0\n"
                                 "q3map_lightmapAxis Y\nq3map_lightmapSampleSize 4\nq3map_bounce 2");
    EXPECT_EQ(shader.light.surfaceLight, 300);
    EXPECT_EQ(shader.light.rgb, Vec3(1, 0.5, 0));
    EXPECT_EQ(shader.light.backsplashDistance, 4);
    EXPECT_EQ(shader.light.suns.at(0).elevation, 60);
    EXPECT_EQ(shader.light.suns.at(0).samples, 16);
    EXPECT_EQ(shader.light.skyLights.at(0).maxElevation, 70);
    EXPECT_FALSE(shader.light.skyLights.at(0).sampleColour);
    EXPECT_EQ(shader.light.lightmapAxis, 1);
    EXPECT_EQ(shader.light.sampleSize, 4);
    EXPECT_EQ(shader.light.bounceScale, 2);
    EXPECT_TRUE(shader.isSky());
}

TEST(Shaders, GeometryDirectives) {
    const ShaderGeometry geometry =
        parsed("q3map_tcGen ivector ( 256 0 0 ) (0 128 0)\nq3map_tcMod translate 1 2\nq3map_tcMod scale 2 3\n"
               "q3map_alphaMod dotProduct2 ( 0 0 .5 )\ndeformVertexes move 0 0 2 sin 1 4 0 1\n"
               "q3map_backShader textures\\back\nq3map_fogDir ( 0 0 -1 )\ntessSize 64")
            .geometry;
    EXPECT_EQ(geometry.stVectors.value()[1], Vec3(0, 1.0 / 128, 0));
    EXPECT_EQ(geometry.stTransform.value()[1], Vec3(0, 3, 2));
    EXPECT_EQ(geometry.colourMods.at(0).kind, ColourMod::Kind::DotProductSquared);
    EXPECT_TRUE(geometry.colourMods.at(0).alpha);
    EXPECT_EQ(geometry.movement, (Bounds{{0, 0, -6}, {0, 0, 10}}));
    EXPECT_EQ(geometry.backShader, "textures/back");
    EXPECT_EQ(geometry.fogDirection, Vec3(0, 0, -1));
    EXPECT_EQ(geometry.tessSize, 64);
}

TEST(Shaders, SurfaceParms) {
    EXPECT_EQ(parsed("surfaceparm water").contents, contents::kWater);
    EXPECT_TRUE(parsed("surfaceparm water").translucent);
    EXPECT_EQ(parsed("surfaceparm trans").contents, contents::kSolid | contents::kTranslucent);
    EXPECT_FALSE(parsed("surfaceparm nonsolid\nsurfaceparm fog").translucent);
    EXPECT_EQ(parsed("q3map_nolightmap").surfaceFlags, 0xC00U);
}

TEST(Shaders, CustomParmsAndScriptFolder) {
    Game game;
    game.add("shaders/custinfoparms.txt", "{ jelly 0x4000 }\n{ grass 0x100000 }");
    game.add("shaders/a.shader", "textures/a { surfaceparm Jelly\nsurfaceparm grass }");
    const Assets assets({{game.folder()}, true, "shaders"}, game.diagnostics);
    EXPECT_EQ(assets.shader("textures/a").contents, 0x4001U);
    EXPECT_EQ(assets.shader("textures/a").surfaceFlags, 0x100000U);
}

TEST(Shaders, ScriptsAsPeopleTypeThem) {
    Game game;
    game.add("scripts/A.SHADER", "\xEF\xBB\xBFTextures\\Lamp.tga{// caf\xE9 {\r\n/* } */ Q3MAP_SURFACELIGHT 50//x\r\n"
                                 "qer_editorimage \"textures/my lamp\"\r\nsurfaceparm nomarks cull none\r\n"
                                 "{map textures/a.tga blendfunc ADD}}\r\n\r\ntextures/last\r{\r}");
    const Assets assets = game.assets();
    const Shader& shader = assets.shader("textures/lamp");
    EXPECT_EQ(shader.light.surfaceLight, 50);
    EXPECT_EQ(shader.editorImage, "textures/my lamp");
    EXPECT_TRUE(shader.twoSided);
    EXPECT_EQ(shader.stages.at(0).blendDestination, "gl_one");
    EXPECT_EQ(assets.shader("textures/last").where.line, 7);
    EXPECT_EQ(game.messages(), "");
}

TEST(Shaders, TheShaderListSetsPrecedenceOnly) {
    Game game;
    game.add("scripts/a.shader", "textures/both { q3map_surfacelight 1 }\ntextures/unlisted { q3map_surfacelight 3 }\n"
                                 "textures/split { }\ntextures/split:q3map { q3map_surfacelight 4 }");
    game.add("scripts/b.shader", "textures/both { q3map_surfacelight 2 }\ntextures/both { q3map_surfacelight 9 }");
    game.add("scripts/shaderlist.txt", "// a\nB\n");
    const Assets assets = game.assets();
    EXPECT_EQ(assets.shader("textures/both").light.surfaceLight, 2);
    EXPECT_EQ(assets.shader("textures/unlisted").light.surfaceLight, 3);
    EXPECT_EQ(assets.shader("textures/split").light.surfaceLight, 4);
    EXPECT_EQ(assets.shader("textures/split").name, "textures/split");
}

TEST(Shaders, BaseAndDeprecatedShaders) {
    Game game;
    game.addShader("base", "surfaceparm slick\nq3map_surfacelight 5\n{ map textures/test/grey }");
    game.addShader("child", "q3map_baseShader textures/base\nq3map_surfacelight 7");
    game.addShader("old", "q3map_deprecateShader textures/child");
    game.addShader("loop", "q3map_baseShader textures/loop\nq3map_baseShader textures/loop");
    const Assets assets = game.assets();
    const Shader& child = assets.shader("textures/old");
    EXPECT_EQ(child.name, "textures/child");
    EXPECT_TRUE(child.has(surface_flags::kSlick));
    EXPECT_EQ(child.light.surfaceLight, 7);
    EXPECT_TRUE(child.stages.empty());
    assets.shader("textures/loop");
    EXPECT_THAT(game.messages(), HasSubstr("circle"));
}

TEST(Shaders, FaultsAreReportedOnlyWhenTheShaderIsUsed) {
    Game game;
    game.addShader("odd",
                   "q3map_normalImage a\nq3map_sun 1 1\nq3map_typo\nsurfaceparm soft\nsort 5\nq3map_surfacelight 9");
    const Assets assets = game.assets();
    EXPECT_EQ(game.messages(), "");
    EXPECT_EQ(assets.shader("textures/odd").light.surfaceLight, 9);
    EXPECT_EQ(game.diagnostics.messages().size(), 4U);
    EXPECT_THAT(game.messages(), HasSubstr("test.shader:3: in textures/odd, q3map_normalImage is not supported"));
    EXPECT_THAT(game.messages(), HasSubstr("q3map_sun needs 6 numbers"));
}

TEST(Shaders, OneBadScriptCostsOneWarning) {
    Game game;
    game.add("scripts/bad.shader", "textures/before { }\ntextures/broken {\n{ map a }\ntextures/after { { map b } }");
    game.addShader("good", "");
    const Assets assets = game.assets();
    EXPECT_TRUE(assets.shader("textures/before").scripted);
    EXPECT_FALSE(assets.shader("textures/broken").scripted);
    EXPECT_TRUE(assets.shader("textures/good").scripted);
    EXPECT_EQ(game.diagnostics.messages().size(), 1U);
    EXPECT_THAT(game.messages(), HasSubstr("bad.shader:2: a } is missing in \"textures/broken\""));
}

TEST(Shaders, JumbledScriptsSpoilNoOther) {
    const std::vector<std::string> words{"{",
                                         "}",
                                         "\n",
                                         "\"",
                                         "/*",
                                         "*/",
                                         "//",
                                         "textures/a",
                                         "q3map_sunExt",
                                         "map",
                                         "1e30",
                                         "-1",
                                         "(",
                                         "q3map_baseShader",
                                         "rgbGen wave",
                                         "q3map_tcMod scale",
                                         "animMap",
                                         "deformVertexes move",
                                         "skyparms",
                                         "surfaceparm"};
    std::mt19937 random(1);
    Game game;
    game.addShader("good", "q3map_surfacelight 9");
    for (int round = 0; round < 200; ++round) {
        std::string text = "textures/a {";
        for (int i = 0; i < 20; ++i)
            text += " " + words[random() % words.size()];
        game.add("scripts/jumble.shader", text + "\n}");
        const Assets assets = game.assets();
        EXPECT_EQ(assets.shader("textures/a").name, "textures/a");
        EXPECT_EQ(assets.shader("textures/good").light.surfaceLight, 9);
    }
}

TEST(ToolTextures, WorkWithoutAScriptAndAScriptWins) {
    Game game;
    game.addShader("common/trigger", "surfaceparm slick");
    const Assets assets = game.assets();
    const Shader& caulk = assets.shader("textures/common/CAULK");
    EXPECT_FALSE(caulk.isDrawn() || caulk.translucent);
    EXPECT_EQ(caulk.contents, contents::kSolid);
    EXPECT_EQ(assets.shader("textures/common/clip").contents & 0x1FFFF, contents::kPlayerClip);
    EXPECT_TRUE(assets.shader("textures/common/hint").has(surface_flags::kHint));
    EXPECT_TRUE(assets.shader("textures/common/skip").skip);
    EXPECT_TRUE(assets.shader("textures/common/trigger").isDrawn());
    EXPECT_EQ(game.diagnostics.messages().size(), 1U);
}

TEST(ToolTextures, NamesOfOtherGames) {
    Game game;
    game.addTexture("#water1", Image(8, 8));
    const Assets assets = game.assets();
    for (const char* name : {"textures/skip", "textures/special/skip"}) {
        EXPECT_FALSE(assets.shader(name).isDrawn());
        EXPECT_EQ(assets.shader(name).contents, contents::kSolid);
    }
    EXPECT_EQ(assets.shader("textures/origin").contents, contents::kOrigin);
    EXPECT_FALSE(assets.shader("textures/{trigger").isDrawn());
    EXPECT_EQ(assets.shader("textures/*lava1").contents, contents::kLava);
    EXPECT_EQ(assets.textureSize(assets.shader("textures/*water1")), IVec2(8, 8));
    EXPECT_EQ(appearanceOf(assets.shader("textures/{fence"), assets).blend, Blend::Mask);
    EXPECT_TRUE(assets.shader("textures/sky4").isSky());
    for (const char* name : {"textures/skylight", "textures/city/sky1", "textures/wood/ladder", "models/gun/clip"})
        EXPECT_FALSE(assets.shader(name).scripted) << name;
}

TEST(Appearance, TheBaseImageIsNotAnEffect) {
    const Appearance look = lookOf("{ map textures/chrome\ntcGen environment }\n"
                                   "{ map textures/base\nblendFunc blend\ntcMod scale 2 4 }\n"
                                   "{ map $lightmap\nblendFunc filter }");
    EXPECT_EQ(look.image, "textures/base");
    EXPECT_EQ(look.blend, Blend::Opaque);
    EXPECT_EQ(look.stScale, Vec2(2, 4));
    EXPECT_TRUE(look.lit);
}

TEST(Appearance, OnlyWhatIsAddedAfterTheLightGlows) {
    const std::string light = "{ map $lightmap\nblendFunc filter }";
    const std::string glow = "{ map textures/glow\nblendFunc GL_ONE GL_ONE }";
    EXPECT_EQ(lookOf("{ map textures/base }" + light + glow).glowImage, "textures/glow");
    EXPECT_EQ(lookOf("{ map textures/base }" + glow + light).glowImage, "");
}

TEST(Appearance, Blending) {
    EXPECT_EQ(lookOf("{ map textures/base\nalphaFunc GE128 }").blend, Blend::Mask);
    EXPECT_EQ(lookOf("{ map textures/base\nblendFunc blend }").blend, Blend::Alpha);
    EXPECT_EQ(lookOf("{ map textures/base\nblendFunc filter }").blend, Blend::Multiply);
    EXPECT_EQ(lookOf("{ map textures/base\nblendFunc GL_DST_COLOR GL_ONE }").blend, Blend::Add);
    EXPECT_EQ(lookOf("{ map textures/base\nblendFunc GL_ONE GL_ZERO }").blend, Blend::Opaque);
    EXPECT_FALSE(lookOf("{ animMap 10 textures/glow textures/base\nblendFunc add }").lit);
}

} // namespace
} // namespace q3kiln::test
