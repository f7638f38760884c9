#include "tests/support/test_map.h"

#include "bsp/shading/resolved_shader.h"

#include <gtest/gtest.h>

namespace q3kiln::shading {
namespace {

using Blend = Appearance::Blend;

/// The images `base`, `glow` and `chrome` exist.
ResolvedShader resolved(const std::string& body) {
    test::Game game;
    for (const char* name : {"base", "glow", "chrome"})
        game.addTexture(name, Image(2, 2));
    game.addShader("it", body);
    const Assets assets = game.assets();
    return resolveShader(assets.shader("textures/it"), assets);
}

Stage stageOf(const std::string& lines) {
    return resolved("{ map textures/base\n" + lines + " }").stages.at(0);
}

TEST(ResolvedShader, APlainTextureIsOneLitStage) {
    test::Game game;
    const Assets assets = game.assets();
    const ResolvedShader shader = resolveShader(assets.shader("textures/test/grey"), assets);
    ASSERT_EQ(shader.stages.size(), 1);
    EXPECT_EQ(shader.stages[0].image, "textures/test/grey");
    EXPECT_EQ(shader.stages[0].rgbGen, RgbGen::BakedLight);
    EXPECT_TRUE(shader.isOpaque());
    EXPECT_TRUE(shader.likeness.lit);
    EXPECT_FALSE(shader.likeness.needsFlattening);
    EXPECT_EQ(shader.lightImage, "textures/test/grey");
}

TEST(ResolvedShader, StagesTakeTheEnginesDefaults) {
    EXPECT_TRUE(stageOf("blendFunc add").identityLighting);
    EXPECT_FALSE(stageOf("blendFunc filter").identityLighting);
    EXPECT_FALSE(stageOf("rgbGen identity").identityLighting);
    EXPECT_TRUE(stageOf("rgbGen misspelt").identityLighting);
    EXPECT_EQ(stageOf("rgbGen vertex").alphaGen, AlphaGen::ImpliedVertex);
    EXPECT_EQ(stageOf("rgbGen exactVertex").alphaGen, AlphaGen::Constant);
    EXPECT_TRUE(stageOf("alphaFunc misspelt").isOpaque());
    EXPECT_TRUE(stageOf("blendFunc GL_ONE GL_ONE_MINUS_DST_ALPHA").isOpaque());
    const Stage swapped = stageOf("blendFunc GL_SRC_COLOR GL_DST_COLOR");
    EXPECT_EQ(swapped.source, BlendFactor::One);
    EXPECT_EQ(swapped.destination, BlendFactor::One);
}

TEST(ResolvedShader, AnOpaqueStageHidesThoseBeforeIt) {
    const ResolvedShader lamp = resolved("{ map $lightmap }\n{ map textures/base }");
    EXPECT_EQ(lamp.stages.size(), 1);
    EXPECT_FALSE(lamp.likeness.lit);
    EXPECT_EQ(resolved("{ map textures/glow\nblendFunc add }\n{ map textures/base }").likeness.blend, Blend::Opaque);
    EXPECT_EQ(resolved("{ map textures/base\nalphaFunc GE128 }\n{ map $lightmap }").likeness.blend, Blend::Mask);
}

TEST(ResolvedShader, AnEmptyStageIsNotDrawn) {
    EXPECT_EQ(resolved("{ map textures/base }\n{\n}").stages.size(), 1);
}

TEST(ResolvedShader, TheEditorImageStandsInForAMissingOne) {
    const ResolvedShader shader = resolved("qer_editorImage textures/base\n{ map $lightmap }\n"
                                           "{ map textures/lost\nblendFunc filter }");
    EXPECT_EQ(shader.stages.at(1).image, "textures/base");
    EXPECT_EQ(shader.likeness.image, "textures/base");
    EXPECT_EQ(resolved("{ map textures/lost }").stages.at(0).map, StageMap::MissingImage);
}

TEST(ResolvedShader, WhatIsAddedToABareReflectionIsThePicture) {
    const ResolvedShader shader =
        resolved("{ map textures/chrome\ntcGen environment }\n"
                 "{ map textures/base\nblendFunc add }\n{ map textures/glow\nblendFunc blend }");
    EXPECT_EQ(shader.likeness.image, "textures/base");
    EXPECT_TRUE(shader.likeness.needsFlattening);
}

TEST(ResolvedShader, AHighlightDoesNotGlow) {
    const std::string stages =
        "{ map textures/base\nrgbGen vertex }\n{ map textures/glow\nblendFunc GL_SRC_ALPHA GL_ONE\n";
    EXPECT_EQ(resolved(stages + "}").likeness.glowImage, "textures/glow");
    EXPECT_EQ(resolved(stages + "alphaGen lightingSpecular }").likeness.glowImage, "");
}

TEST(ResolvedShader, ASpriteShowsFromBothSides) {
    EXPECT_TRUE(resolved("deformVertexes autosprite\n{ map textures/glow }").likeness.twoSided);
}

TEST(ResolvedShader, LightTakesItsColourFromTheImageThatQ3map2Chooses) {
    const std::string stages = "{ map textures/chrome\ntcGen environment }\n{ map textures/base }";
    EXPECT_EQ(resolved(stages).likeness.image, "textures/base");
    EXPECT_EQ(resolved(stages).lightImage, "textures/chrome");
    EXPECT_EQ(resolved("qer_editorImage textures/glow\n" + stages).lightImage, "textures/glow");
    EXPECT_EQ(resolved("q3map_lightImage textures/base\nqer_editorImage textures/glow\n" + stages).lightImage,
              "textures/base");
}

} // namespace
} // namespace q3kiln::shading
