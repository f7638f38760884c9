#include "tests/support/test_map.h"

#include "bsp/shading/deform.h"
#include "bsp/shading/fog.h"
#include "bsp/shading/resolved_shader.h"

#include <gtest/gtest.h>

namespace q3kiln::shading {
namespace {

ResolvedShader resolved(const std::string& body) {
    test::Game game;
    game.addShader("it", body);
    const Assets assets = game.assets();
    return resolveShader(assets.shader("textures/it"), assets);
}

Stage stageOf(const std::string& lines) {
    return resolved("{ map textures/test/grey\n" + lines + " }").stages.at(0);
}

void expectNear(const auto& value, const auto& wanted) {
    EXPECT_LT(glm::distance(value, wanted), 1e-4) << value[0] << ' ' << value[1];
}

TEST(Motion, WavesHaveTheEnginesShapes) {
    using enum Wave::Shape;
    for (const auto& [shape, early, late] : {std::tuple(Sine, 0.70711F, -1.F),
                                             {Triangle, 0.5F, -1.F},
                                             {Square, 1.F, -1.F},
                                             {Sawtooth, 0.125F, 0.75F},
                                             {InverseSawtooth, 0.875F, 0.25F}}) {
        EXPECT_NEAR(valueAt({shape, 1, 2, 0.125F, 3}, 0), 1 + 2 * early, 1e-4);
        EXPECT_NEAR(valueAt({shape, 1, 2, 0.25F, 0.5F}, 5), 1 + 2 * late, 1e-4);
    }
}

TEST(Motion, CoordinatesChangeInTheOrderOfTheScript) {
    const Corner corner{.position = {256, 512, 0}, .st = {1, 0.5F}};
    const auto at = [&](const std::string& lines) { return stAt(stageOf(lines), corner, {256, 512, 100}, 1); };
    expectNear(at("tcMod scale 2 4\ntcMod scroll 1.25 -0.25"), Vec2(2.25F, 2.75F));
    expectNear(at("tcMod scroll 0.25 0\ntcMod scale 2 4"), Vec2(2.5F, 2));
    expectNear(at("tcMod rotate 90"), Vec2(0.5F, 0));
    expectNear(at("tcMod transform 1 2 3 4 5 6"), Vec2(7.5F, 10));
    expectNear(at("tcMod stretch sin 2 0 0 0"), Vec2(0.75F, 0.5F));
    expectNear(at("tcMod turb 0 0.1 0 1"), Vec2(1.1F, 0.5F));
    expectNear(at("tcGen vector ( 0.5 0 0 ) (0 1 0)"), Vec2(128, 512));
    expectNear(at("tcGen environment"), Vec2(0.5F, 0));
    expectNear(at("tcMod scroll 0.5"), corner.st);
    expectNear(stAt(stageOf("tcMod scale 2 2\ntcMod rotate 90"), corner, {}, std::nullopt), Vec2(2, 1));
}

TEST(Motion, SpritesFaceTheCamera) {
    Mesh quad{.indices = {0, 1, 2, 0, 2, 3}};
    for (const Vec3& position : {Vec3(-8, 0, 0), Vec3(8, 0, 0), Vec3(8, 0, 64), Vec3(-8, 0, 64)})
        quad.vertices.push_back({position, {0, -1, 0}});
    const CameraAxes alongX = axesOf({});
    Mesh beam = quad;
    deform(beam, resolved("deformVertexes autosprite2").deforms, alongX, std::nullopt);
    expectNear(beam.vertices[0].position, Vec3(0, 8, 0));
    expectNear(beam.vertices[2].position, Vec3(0, -8, 64));
    deform(quad, resolved("deformVertexes autosprite").deforms, alongX, std::nullopt);
    const float half = std::hypot(8.F, 32.F) / std::sqrt(2.F);
    for (const Vertex& vertex : quad.vertices)
        expectNear(vertex.position, Vec3(0, half * (1 - 2 * vertex.st.s), 32 + half * (1 - 2 * vertex.st.t)));
}

TEST(Motion, TheFewestPassesAreKnown) {
    using enum Blending::Factor;
    const auto factorOf = [](const std::string& first, const std::string& second) {
        return resolved("{ map textures/test/grey\n" + first + " }\n{ map textures/test/white\n" + second + " }")
            .blending()
            .factor;
    };
    EXPECT_EQ(factorOf("", "blendFunc GL_DST_COLOR GL_ONE"), Zero);
    EXPECT_EQ(factorOf("blendFunc add", "blendFunc GL_SRC_ALPHA GL_ONE"), One);
    EXPECT_EQ(factorOf("blendFunc blend", "blendFunc add"), Grey);
    EXPECT_EQ(factorOf("blendFunc add", "blendFunc filter"), Colour);
    EXPECT_EQ(factorOf("blendFunc GL_DST_COLOR GL_SRC_COLOR", "blendFunc filter"), Brighter);
    EXPECT_EQ(factorOf("alphaFunc GE128", "blendFunc add\ndepthFunc equal"), Zero);
    EXPECT_EQ(factorOf("alphaFunc GE128", "blendFunc add"), Grey);
    // With no depth written, the second stage is never drawn.
    EXPECT_EQ(factorOf("blendFunc add", "blendFunc filter\ndepthFunc equal"), One);
}

TEST(Motion, FogCountsOnlyTheWayBelowItsSurface) {
    const FogVolume fog{.depth = 400, .surface = Plane{{0, 0, 1}, 100}};
    const auto amount = [&](float eyeHeight) {
        return fogAmount(fogCoordinates(fog, {100, 0, 0}, {0, 0, eyeHeight}, {1, 0, 0}));
    };
    EXPECT_FLOAT_EQ(amount(50), 0.5F);
    EXPECT_FLOAT_EQ(amount(400), 0.25F);
}

} // namespace
} // namespace q3kiln::shading
