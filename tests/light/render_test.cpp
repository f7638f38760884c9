#include "tests/support/test_map.h"

#include "light/render/render.h"

#include <gtest/gtest.h>

namespace q3kiln::test {
namespace {

/// A level of loose walls, seen from the origin along +X. Its one lightmap holds 32, which halves a texture.
class Render : public testing::Test {
protected:
    Render() {
        level.entities = {Entity{{{"classname", "worldspawn"}}}};
        level.planes = {Plane{}};
        level.nodes = {Node{0, {-1, -1}}};
        level.leaves = {Leaf{0, 0}};
        level.models = {Model{{Vec3{-500}, Vec3{500}}}};
        level.lightmaps = {Image(2, 2, Rgba8{32, 32, 32, 255})};
    }

    /// A square that faces the origin and fills the view.
    Surface& addWall(const std::string& texture, float x = 100) {
        Surface wall{.shader = static_cast<int>(level.shaders.size()), .indices = {0, 1, 2, 0, 2, 3}};
        for (const Vec2 st : {Vec2{0, 0}, Vec2{0, 1}, Vec2{1, 1}, Vec2{1, 0}})
            wall.vertices.push_back({Vec3{1, 1 - 2 * st.x, 1 - 2 * st.y} * x, {-1, 0, 0}, st, {st}});
        wall.lightmap[0] = 0;
        level.shaders.push_back({"textures/" + texture});
        ++level.models.back().surfaceCount;
        return level.surfaces.emplace_back(wall);
    }

    Image picture() { return renderLevel(level, game.assets(), options); }
    int red(int x = 8, int y = 8) { return picture().at(x, y).r; }

    Game game;
    Level level;
    RenderOptions options{.camera = Camera{}, .width = 16, .height = 16};
};

TEST_F(Render, TextureTimesFourTimesTheStoredLight) {
    addWall("test/grey");
    EXPECT_EQ(red(), 64);
    options.mode = RenderMode::TexturesOnly;
    EXPECT_EQ(red(), 128);
    options.mode = RenderMode::LightOnly;
    EXPECT_EQ(red(), 128);
}

TEST_F(Render, LightBrightensATextureOnlyWithOverbright) {
    addWall("test/grey");
    level.lightmaps[0] = Image(2, 2, Rgba8{96, 48, 0, 255});
    EXPECT_EQ(picture().at(8, 8), Rgba8(128, 64, 0, 255));
    options.overbright = true;
    EXPECT_EQ(picture().at(8, 8), Rgba8(193, 96, 0, 255));
}

TEST_F(Render, LightmapsAreBilinearAndUpright) {
    addWall("test/white");
    level.lightmaps[0] = Image(2, 2, Rgba8{0});
    level.lightmaps[0].at(0, 0) = Rgba8{60};
    EXPECT_EQ(red(0, 0), 240);
    EXPECT_EQ(red(7, 0), 135);
    EXPECT_EQ(red(15, 0) + red(0, 15), 0);
}

TEST_F(Render, VertexLightAndUnlitLevels) {
    Surface& wall = addWall("test/white");
    wall.lightmap[0] = kNoLightmap;
    level.lightmaps.clear();
    for (const auto& [stored, shown] : {std::pair(10, 40), std::pair(0, 255)}) {
        for (Vertex& vertex : wall.vertices)
            vertex.colour[0] = Rgba8(stored);
        EXPECT_EQ(red(), shown);
    }
}

TEST_F(Render, ATriangleSoupIgnoresItsLightmap) {
    Surface& wall = addWall("test/white");
    wall.type = SurfaceType::Soup;
    for (Vertex& vertex : wall.vertices)
        vertex.colour[0] = Rgba8(10);
    EXPECT_EQ(red(), 40);
}

TEST_F(Render, BackFacesShowOnlyIfTwoSided) {
    addWall("test/grey", 200);
    addWall("test/white").indices = {2, 1, 0, 3, 2, 0};
    EXPECT_EQ(red(), 64);
    game.addShader("test/white", "cull none");
    EXPECT_EQ(red(), 128);
}

TEST_F(Render, MasksBlendsAndGlow) {
    Image half(2, 1, Rgba8{200, 0, 0, 255});
    half.at(1, 0).a = 0;
    game.addTexture("half", half);
    game.addTexture("dim", Image(1, 1, Rgba8{20, 0, 0, 51}));
    addWall("test/grey", 200);
    const auto through = [&](const std::string& name, const std::string& stages, int x) {
        level.shaders.back().name = "textures/" + name;
        game.addShader(name, stages);
        return red(x);
    };
    addWall("");
    const std::string grate = "{ map textures/half\nalphaFunc GE128 }\n{ map $lightmap\nblendFunc filter }";
    EXPECT_EQ(through("grate", grate, 4), 100);
    EXPECT_EQ(through("grate", grate, 12), 64);
    const std::string fence = "{ map textures/half\nalphaFunc GE128\ndepthWrite }\n{ map $lightmap\ndepthFunc equal }";
    EXPECT_EQ(through("fence", fence, 4), 128);
    EXPECT_EQ(through("fence", fence, 12), 64);
    EXPECT_EQ(through("glass", "{ map textures/dim\nblendFunc blend }", 8), 55);
    EXPECT_EQ(through("flame", "{ map textures/dim\nblendFunc add }", 8), 84);
    EXPECT_EQ(through("lamp", "{ map $lightmap }\n{ map textures/dim\nblendFunc add }", 8), 148);
}

TEST_F(Render, NeighbouringRaysPassDifferentNumbersOfPanes) {
    game.addTexture("dim", Image(1, 1, Rgba8{20, 0, 0, 255}));
    game.addShader("pane", "{ map textures/dim\nblendFunc add }");
    addWall("test/grey", 200);
    addWall("pane", 100);
    for (Vertex& vertex : addWall("pane", 50).vertices)
        vertex.position.y += 56.25F;
    EXPECT_EQ(red(6), 104);
    EXPECT_EQ(red(7), 84);
}

TEST_F(Render, ADecalShowsOnTheWallInItsPlane) {
    game.addShader("decal", "polygonOffset\n{ map textures/test/grey\nblendFunc filter }");
    addWall("test/grey");
    addWall("decal");
    EXPECT_EQ(picture(), Image(16, 16, Rgba8{32, 32, 32, 255}));
}

TEST_F(Render, FogThickensWithDistance) {
    game.addShader("fog", "surfaceparm fog\nfogparms ( 1 0 0 ) 400");
    level.fogs = {{"textures/fog"}};
    addWall("test/grey").fog = 0;
    EXPECT_NEAR(red(), (64 + 255) / 2.0, 1);
}

TEST_F(Render, FineTexturesDoNotSparkle) {
    Image stripes(256, 256, Rgba8{255});
    for (std::size_t i = 0; i < stripes.pixels.size(); i += 2)
        stripes.pixels[i] = Rgba8{0, 0, 0, 255};
    game.addTexture("stripes", stripes);
    for (Vertex& vertex : addWall("stripes").vertices)
        vertex.st *= 1.37F;
    EXPECT_EQ(picture(), Image(16, 16, Rgba8{64, 64, 64, 255}));
}

TEST_F(Render, SubmodelsStandAtTheirOrigin) {
    addWall("test/grey", 200);
    level.models.push_back({.firstSurface = 1});
    addWall("test/white");
    level.entities.push_back({{{"classname", "func_door"}, {"model", "*1"}, {"origin", "0 100 0"}}});
    EXPECT_EQ(red(4), 128);
    EXPECT_EQ(red(12), 64);
}

TEST_F(Render, SkyBoxSidesFaceTheirWay) {
    int value = 0;
    for (const std::string side : {"rt", "bk", "lf", "ft", "up", "dn"})
        game.addTexture("box_" + side, Image(2, 2, Rgba8(value += 10, 0, 0, 255)));
    game.addShader("sky", "surfaceparm sky\nskyparms textures/box - -");
    addWall("sky");
    for (int turn = 0; turn < 4; ++turn) {
        options.camera->yaw = 90.F * turn;
        EXPECT_EQ(red(), 10 + 10 * turn);
    }
    options.camera->pitch = -90;
    EXPECT_EQ(red(), 50);
}

TEST_F(Render, TheDefaultCameraIsAtTheSpawnPointOrShowsEverything) {
    addWall("test/grey");
    options.camera.reset();
    const Image overview = picture();
    EXPECT_EQ(overview.at(8, 8).r, 64);
    EXPECT_NE(overview.at(0, 0).r, 64);
    level.entities.push_back({{{"classname", "info_player_start"}, {"origin", "0 0 -26"}, {"angle", "0"}}});
    EXPECT_EQ(picture(), Image(16, 16, Rgba8{64, 64, 64, 255}));
}

TEST_F(Render, ImpossibleOptionsAreRefused) {
    options.fieldOfView = 180;
    EXPECT_THROW(picture(), Error);
    options = {.width = 0};
    EXPECT_THROW(picture(), Error);
}

} // namespace
} // namespace q3kiln::test
