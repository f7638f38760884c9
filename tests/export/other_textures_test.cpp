// The textures of other games and engines, from the map that names them to the scene.

#include "tests/export/export_fixture.h"

#include "bsp/assets/game_images.h"
#include "bsp/project/project_assets.h"
#include "bsp/shading/loaded_shader.h"
#include "export/gltf/tangents.h"
#include "q3kiln/core/files.h"
#include "tests/support/error_text.h"
#include "tests/support/test_wad.h"

#include <nlohmann/json.hpp>

namespace q3kiln {
namespace {

using namespace std::string_literals;
using test::Keys;
using test::mipTexture;
using test::palette;
using test::wad;

constexpr IVec2 kSize{16, 8};
constexpr Rgba8 kBlack{0, 0, 0, 255};

/// Lossless, 2 x 1: (10, 20, 30) and (200, 100, 50).
const std::string kWebP = "RIFF\x22\0\0\0WEBPVP8L\x16\0\0\0\x2F\x01\0\0\0\x0F\x70\x0A\xA8\x2B\xF8\x9E\xC2\x63\xFE\x83"
                          "\x07\x15\x88\xE8\x7F\0"s;

std::string png(const Rgb8& colour, int side = 4) {
    return encodePng(Image(side, side, Rgba8(colour, 255)));
}

class OtherTextures : public Export {
protected:
    /// The assets of a map in the project whose faces have these textures. The level gets a quad of each.
    const Assets& open(Dialect dialect, const Keys& keys, const std::vector<std::string>& textures) {
        std::string brushes;
        for (const std::string& texture : textures) {
            brushes += test::box({0, 0, 0}, {64, 64, 64}, texture);
            addQuad(addPage({32, 32, 32}), texture);
        }
        const std::string text = test::world(brushes, keys);
        const std::filesystem::path file = game.add("project/levels/room.map", text);
        map = parseMap(text, pathText(file), game.diagnostics);
        const Project project{.dialect = dialect, .root = game.folder() / "project"};
        return assets.emplace(withProjectAssets({}, project, file, map, game.diagnostics), game.diagnostics);
    }

    void add(const std::string& path, const std::string& bytes) const { game.add("project/" + path, bytes); }

    const SceneMaterial& material(const std::string& texture) {
        scene = buildScene(level, "room", "art", *assets, options, game.diagnostics);
        return scene.materials.at(std::ranges::find(scene.materials, "textures/" + texture, &SceneMaterial::shader) -
                                  scene.materials.begin());
    }

    nlohmann::json gltf() {
        return nlohmann::json::parse(
            exportLevel(level, "room", "room.gltf", *assets, options, game.diagnostics)[0].bytes);
    }

    shading::ResolvedShader resolved(const std::string& texture) const {
        return shading::resolveShader(assets->shader("textures/" + texture), *assets);
    }

    shading::LoadedShader loaded(const std::string& texture) const {
        const shading::ResolvedShader shader = resolved(texture);
        return {shader, shading::loadTextures({&shader}, *assets), 1};
    }

    Rgba8 texel(const std::string& texture) const { return assets->image("textures/" + texture).value().at(0, 0); }

    Map map;
    std::optional<Assets> assets;
};

TEST_F(OtherTextures, AWad3TextureReachesTheSceneInItsOwnPaletteAndSize) {
    add("levels/hl.wad", wad("WAD3", {{"brick1", mipTexture(kSize, 5, 250, palette(77))}}));
    open(Dialect::HalfLife, {{"wad", "hl.wad"}}, {"BRICK1"});
    EXPECT_EQ(assets->textureSize(assets->shader("textures/BRICK1")), kSize);
    const SceneMaterial brick = material("BRICK1");
    const Image base = image(brick.baseImage);
    EXPECT_EQ(IVec2(base.width, base.height), kSize);
    EXPECT_EQ(base.at(0, 0), Rgba8(5, 250, 77, 255));
    EXPECT_EQ(base.at(15, 0), Rgba8(250, 5, 77, 255));
    EXPECT_EQ(brick.glowImage, -1);
    EXPECT_EQ(game.messages(), "");
}

TEST_F(OtherTextures, AWadFromAnotherMachineIsFoundByNameAndALaterOneWins) {
    add("art/old/Base.WAD", wad("WAD2", {{"a", mipTexture(kSize, 15, 15)}, {"b", mipTexture(kSize, 15, 15)}}));
    add("more.wad", wad("WAD2", {{"b", mipTexture(kSize, 0, 0)}}));
    open(Dialect::Quake, {{"wad", R"(C:\Quake\wads\base.wad;/home/someone/more.wad;gone.wad)"}}, {"a", "b"});
    EXPECT_EQ(texel("a"), Rgba8(235, 235, 235, 255)); // in the built-in palette
    EXPECT_EQ(texel("b"), kBlack);
    EXPECT_EQ(game.messages(), "");
}

TEST_F(OtherTextures, ALostWadIsReportedIfATextureIsMissing) {
    open(Dialect::Quake, {{"wad", "gone.wad"}}, {"a"});
    EXPECT_THAT(game.messages(), HasSubstr("the WAD gone.wad is not there"));
}

TEST_F(OtherTextures, TheMapsOwnWadAndTheProjectsPaletteInAPakAreUsed) {
    add("levels/room.wad", wad("WAD2", {{"PALETTE", palette(1)}, {"a", mipTexture(kSize, 9, 9)}}));
    open(Dialect::Quake, {}, {"a"});
    EXPECT_EQ(texel("a"), Rgba8(9, 246, 1, 255));
    add("id1/pak0.pak", test::pak({{"gfx/palette.lmp", palette(2)}}));
    add("id1/PAK1.PAK", test::pak({{"gfx/palette.lmp", palette(3)}}));
    open(Dialect::Quake, {}, {"a"});
    EXPECT_EQ(texel("a").b, 3);
    add("mod/gfx/palette.lmp", palette(4));
    open(Dialect::Quake, {{"_tb_mod", "mod"}}, {"a"});
    EXPECT_EQ(texel("a").b, 4);
}

TEST_F(OtherTextures, FullbrightsShowInTheDarkAndHolesLetLightThrough) {
    add("levels/room.wad", wad("WAD2", {{"PALETTE", palette(0)},
                                        {"lamp", mipTexture(kSize, 10, 230)},
                                        {"{fence", mipTexture(kSize, 10, 255)},
                                        {"*lava", mipTexture(kSize, 10, 230)}}));
    open(Dialect::Quake, {}, {"lamp", "{fence", "*lava"});
    const auto shown = [&](float s, float light) {
        const shading::Corner corner{.st = {s, 0}};
        return glm::round(
            loaded("lamp").shade({.corners = {corner, corner, corner}, .lightmap = Vec3(light)}, Vec3(0)) * 255.F);
    };
    // So near the middle, only the nearest filter keeps the halves apart.
    EXPECT_EQ(shown(0.49F, 0), Vec3(0));
    EXPECT_EQ(shown(0.49F, 1), Vec3(10, 245, 0));
    EXPECT_EQ(shown(0.51F, 0), Vec3(230, 25, 0));
    EXPECT_EQ(shown(0.51F, 1), Vec3(230, 25, 0));
    const SceneMaterial lamp = material("lamp");
    EXPECT_EQ(image(lamp.baseImage).at(15, 0), kBlack);
    EXPECT_EQ(image(lamp.glowImage).at(0, 0), kBlack);
    EXPECT_EQ(image(lamp.glowImage).at(15, 0), Rgba8(230, 25, 0, 255));
    EXPECT_EQ(lamp.surfaceLight, 0);
    EXPECT_EQ(assets->lightImageName(assets->shader("textures/lamp")), "textures/lamp");

    const SceneMaterial fence = material("{fence");
    EXPECT_EQ(fence.blend, Appearance::Blend::Mask);
    EXPECT_EQ(fence.glowImage, -1);
    EXPECT_EQ(assets->image(assets->lightImageName(assets->shader("textures/{fence")))->at(15, 0),
              Rgba8(10, 245, 0, 0));
    const SceneMaterial lava = material("*lava");
    EXPECT_EQ(lava.light, SceneMaterial::Light::Self);
    EXPECT_EQ(image(lava.baseImage).at(15, 0), Rgba8(230, 25, 0, 255));
}

TEST_F(OtherTextures, ASkysLeftHalfLiesOverItsRightButWhereItIsBlack) {
    add("levels/room.wad", wad("WAD2", {{"sky1", mipTexture(kSize, 0, 15)}, {"sky2", mipTexture(kSize, 1, 15)}}));
    open(Dialect::Quake, {}, {"sky1", "sky2"});
    EXPECT_EQ(glm::round(loaded("sky1").sky({0, 0, 1}) * 255.F), Vec3(235));
    EXPECT_EQ(glm::round(loaded("sky2").sky({0, 0, 1}) * 255.F), Vec3(15));
}

TEST_F(OtherTextures, ASequenceStartsWithItsFirstFrame) {
    const std::string frame = mipTexture(kSize, 1, 1);
    add("levels/room.wad", wad("WAD2", {{"+0b", frame}, {"+1b", frame}, {"+ab", frame}}));
    open(Dialect::Quake, {}, {"+1b", "+ab"});
    const shading::Stage stage = resolved("+1b").stages.at(0);
    EXPECT_EQ(stage.image, "textures/+0b");
    EXPECT_THAT(stage.frames, ElementsAre("textures/+0b", "textures/+1b"));
    EXPECT_EQ(stage.framesPerSecond, 5);
    EXPECT_EQ(resolved("+ab").stages.at(0).image, "textures/+ab");
}

TEST_F(OtherTextures, AWalHasFlagsFramesAndTheGamesPalette) {
    const test::NamedBytes wals{{"textures/e1/a.wal", test::wal(kSize, 240, "e1/b", {1, 32, 300})},
                                {"textures/e1/b.wal", test::wal(kSize, 2, "e1/a")}};
    add("baseq2/pak0.pak", test::pak(wals));
    add("baseq2/textures/e1/a.png", png({1, 2, 3}, 64));
    open(Dialect::Quake2, {}, {"e1/a"});
    EXPECT_EQ(assets->textureSize(assets->shader("textures/e1/a")), kSize);
    EXPECT_THAT(game.messages(), HasSubstr("WAL textures need the game's palette"));
    add("baseq2/pics/colormap.pcx", "\x0A" + std::string(200, 0) + "\x0C" + palette(6));
    open(Dialect::Quake2, {}, {"e1/a"});
    EXPECT_EQ(texel("e1/a"), Rgba8(240, 15, 6, 255));
    const WalFlags flags = walFlagsOf("textures/e1/a", *assets).value();
    EXPECT_EQ(Vec3(flags.flags, flags.contents, flags.value), Vec3(1, 32, 300));
    ASSERT_EQ(resolved("e1/a").stages.size(), 1U);
    EXPECT_THAT(resolved("e1/a").stages[0].frames, ElementsAre("textures/e1/a", "textures/e1/b"));
}

TEST_F(OtherTextures, AFolderOfImagesStandsForTheWadThatIsBuiltFromIt) {
    add("wads/base/star_water.png", png({1, 2, 3}));
    add("wads/base/plus_0lamp_fbr.png", png({255, 255, 255}));
    open(Dialect::Quake, {{"wad", "../wads/base.wad"}}, {"*water", "+0lamp"});
    EXPECT_EQ(texel("*water"), Rgba8(1, 2, 3, 255));
    EXPECT_EQ(image(material("+0lamp").glowImage).at(0, 0), Rgba8(255));
}

TEST_F(OtherTextures, TheEditorsFolderWinsAndABspElsewhereFindsItAgain) {
    add("a/8.png", png({1, 1, 1}));
    add("art/walls/8.png", png({2, 2, 2}));
    add("elsewhere/deep/base/rock.png", png({3, 3, 3}));
    game.add("outside/9.png", png({4, 4, 4}));
    open(Dialect::Generic, {{"wad", "gfx/stale.wad"}, {"_tb_textures", "art/walls"}}, {"8", "base/rock", "9"});
    EXPECT_EQ(texel("8").r, 2);
    EXPECT_EQ(texel("base/rock").r, 3);
    EXPECT_FALSE(assets->hasImage("textures/9"));

    noteTextureSources(map);
    EXPECT_EQ(map.entities[0].keys.text({"_texturefolders"}), "art/walls");
    assets.emplace(withProjectAssets({.folders = {game.folder() / "project"}}, {.dialect = Dialect::Generic},
                                     game.folder() / "out/room.bsp", map.entities[0].keys, game.diagnostics,
                                     {"textures/8"}),
                   game.diagnostics);
    EXPECT_EQ(texel("8").r, 2);
}

TEST_F(OtherTextures, WebPAndBmpAreUsedButNeverInPlaceOfQuake3sOwn) {
    // 1 x 1, top-down, 24 bits.
    const std::string bmp = "BM\x3A\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\1\0\0\0\xFF\xFF\xFF\xFF\1\0\x18\0"s +
                            std::string(24, 0) + "\3\2\1\0"s;
    game.add("textures/only.webp", kWebP);
    game.add("textures/old.bmp", bmp);
    game.add("textures/both.webp", kWebP);
    add("textures/both.png", png({7, 7, 7}));
    assets.emplace(AssetOptions{.folders = {game.folder(), game.folder() / "project"}}, game.diagnostics);
    addQuad(kNoLightmap, "only");
    EXPECT_EQ(image(material("only").baseImage).at(1, 0), Rgba8(200, 100, 50, 255));
    EXPECT_FALSE(material("only").nearest);
    EXPECT_EQ(texel("old"), Rgba8(1, 2, 3, 255));
    EXPECT_EQ(texel("both").r, 7);
    for (const std::string& whole : {kWebP, bmp})
        EXPECT_THAT(test::errorText([&] { decodeImage(whole.substr(0, whole.size() - 2), "a"); }),
                    HasSubstr("cut short"));
}

TEST_F(OtherTextures, CompanionsArePackedAsGltfWants) {
    add("textures/wall.png", png({9, 9, 9}, 256));
    add("textures/wall_normal.png", png({128, 128, 255}));
    add("textures/wall/wall_roughness.png", png({60, 0, 0}));
    add("textures/wall_orm.png", png({10, 20, 30}, 8));
    add("textures/wall_emission.png", png({0, 99, 0}));
    open(Dialect::Godot, {}, {"wall"});
    const SceneMaterial wall = material("wall");
    EXPECT_EQ(image(wall.finish.metallicRoughnessImage), Image(8, 8, Rgba8(10, 60, 30, 255)));
    EXPECT_EQ(wall.finish.occlusionImage, wall.finish.metallicRoughnessImage);
    EXPECT_EQ(image(wall.finish.normalImage).at(0, 0), Rgba8(128, 128, 255, 255));
    EXPECT_EQ(image(wall.glowImage).at(0, 0), Rgba8(0, 99, 0, 255));
    EXPECT_FALSE(wall.nearest);
    const nlohmann::json file = gltf();
    EXPECT_EQ(file["materials"][0]["pbrMetallicRoughness"].value("metallicFactor", 1.0), 1);
    EXPECT_TRUE(file["materials"][0].contains("normalTexture"));
    EXPECT_TRUE(file["meshes"][0]["primitives"][0]["attributes"].contains("TANGENT"));
}

TEST(Tangents, FollowUAndPutGreenUpTheImage) {
    ScenePrimitive wall{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                        .normals = std::vector(3, Vec3(0, 0, 1)),
                        .textureUvs = {{0, 1}, {1, 1}, {0, 0}},
                        .indices = {0, 1, 2}};
    EXPECT_EQ(tangentsOf(wall)[0], Vec4(1, 0, 0, 1));
    wall.textureUvs = {{1, 1}, {0, 1}, {1, 0}};
    EXPECT_EQ(tangentsOf(wall)[0], Vec4(-1, 0, 0, -1));
}

TEST_F(OtherTextures, AGodotMaterialNamesItsImagesAndItsFilter) {
    add("art/leaf.png", png({5, 6, 7}, 256));
    add("art/shine.png", png({0, 0, 200}));
    add("textures/Bush.tres",
        "\xEF\xBB\xBF[gd_resource type=\"StandardMaterial3D\" format=3]\r\n"
        "[ext_resource type=\"Texture2D\" uid=\"uid://x\" path=\"res://art/leaf.png\" id=\"1_a\"]\r\n"
        "[ext_resource type=\"Texture2D\" path=\"../art/shine.png\" id=\"2\"]\r\n"
        "[resource]\r\nalbedo_texture = ExtResource(\"1_a\")\r\ntransparency = 2\r\n"
        "metallic = 0.5\r\nmetallic_texture = ExtResource(\"2\")\r\n"
        "metallic_texture_channel = 2\r\ntexture_filter = 2\r\n");
    open(Dialect::Godot, {}, {"bush"});
    const Shader& shader = assets->shader("textures/bush");
    EXPECT_EQ(assets->textureSize(shader), IVec2(256));
    EXPECT_TRUE(shader.has(surface_flags::kAlphaShadow));
    const SceneMaterial bush = material("bush");
    EXPECT_EQ(image(bush.baseImage).at(0, 0), Rgba8(5, 6, 7, 255));
    EXPECT_EQ(bush.blend, Appearance::Blend::Mask);
    EXPECT_EQ(bush.finish.metallic, 0.5F);
    EXPECT_EQ(image(bush.finish.metallicRoughnessImage).at(0, 0), Rgba8(255, 255, 200, 255));
    const nlohmann::json file = gltf();
    const int texture = file["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"];
    EXPECT_EQ(file["samplers"][file["textures"][texture]["sampler"].get<int>()]["magFilter"], 9728);
}

TEST_F(OtherTextures, ABevyMaterialInheritsAndTints) {
    add("assets/textures/base.toml", "[material]\nbase_color_texture = \"${name}.png\"\nperceptual_roughness = 0.7\n"
                                     "normal_map_texture = \"${name}/${name}_n.png\"\n");
    add("assets/textures/stone/wall.toml",
        "inherits = \"/textures/base.toml\"\n[material]\nperceptual_roughness = 0.25 # shiny\n"
        "base_color = { Srgba = { red = 0.5, green = 1.0, blue = 0.0, alpha = 1.0 } }\n");
    add("assets/textures/stone/wall.png", png({200, 200, 200}));
    add("assets/textures/stone/wall/wall_n.png", png({1, 2, 3}));
    open(Dialect::Bevy, {}, {"stone/wall"});
    const SceneMaterial wall = material("stone/wall");
    EXPECT_EQ(image(wall.baseImage).at(0, 0), Rgba8(200, 200, 200, 255));
    EXPECT_THAT(wall.tint, IsNear(Vec4(0.214F, 1, 0, 1), 0.01));
    EXPECT_EQ(image(wall.finish.normalImage).at(0, 0), Rgba8(1, 2, 3, 255));
    EXPECT_EQ(wall.finish.roughness, 0.25F);
    EXPECT_TRUE(wall.nearest);
}

} // namespace
} // namespace q3kiln
