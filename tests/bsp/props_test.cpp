#include "bsp/level/level_queries.h"
#include "bsp/project/props.h"
#include "bsp/settings/dialects.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/core/files.h"
#include "tests/support/test_map.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;

constexpr Rgba8 kOrange{255, 128, 0, 255};

template <class T>
std::string bytesOf(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

/// One triangle that reaches 1, 2 and 3 along the file's X, Y and Z, with an orange PNG inside.
std::string glb(const std::string& pbr = R"("baseColorTexture": {"index": 0})", const std::string& more = "") {
    const std::string png = encodePng(Image(8, 4, kOrange));
    std::string data = bytesOf(std::array<float, 15>{1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 1, 0, 0, 1}) + png;
    data.resize((data.size() + 3) / 4 * 4);
    std::string json = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC2"}],
        "textures": [{"source": 0}], "images": [{"bufferView": 2, "mimeType": "image/png"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 24},)" +
                       fmt::format(R"({{"buffer": 0, "byteOffset": 60, "byteLength": {}}}],
        "buffers": [{{"byteLength": {}}}], "materials": [{{"name": "paint", "pbrMetallicRoughness": {{{}}}{}}}]}})",
                                   png.size(), data.size(), pbr, more);
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t number) { return bytesOf(static_cast<std::uint32_t>(number)); };
    return "glTF" + word(2) + word(28 + json.size() + data.size()) + word(json.size()) + "JSON" + json +
           word(data.size()) + std::string("BIN\0", 4) + data;
}

class Props : public testing::Test {
protected:
    void SetUp() override { game.add("models/Crate.glb", glb()); }

    Assets assets() {
        return {{.folders = {game.folder()}, .confineModelImporter = true, .dialect = dialect}, game.diagnostics};
    }
    void build(const std::string& entities, const Keys& keys = {}) {
        map = parseMap(world(room(), keys) + playerStart() + entities, pathText(game.folder() / "maps/test.map"),
                       game.diagnostics);
        map.entities[0].keys.set("_dialect", std::string(factsOf(dialect).name));
        const Project project{.dialect = dialect, .root = game.folder()};
        const Definitions definitions = loadDefinitions(map, project, game.diagnostics);
        applyDefinitions(map, definitions);
        placeProps(map, definitions, project, assets(), game.diagnostics);
        level = compileMap(map, assets(), {}, game.diagnostics).level;
    }
    void defineCrate(const std::string& model) {
        game.add("editor/game.fgd", "@PointClass model(" + model + ") = crate []");
    }
    Vec3 reachOfCrate(Keys keys = {}) {
        keys.emplace_back("origin", "0 0 128");
        build(entity("crate", keys));
        return glm::round(level.models.at(1).bounds.min + level.models.at(1).bounds.max);
    }
    /// As a later command finds it, with nothing but the BSP and the project.
    std::pair<Appearance, Image> lookOfLastSurface() {
        const Level read = decodeBsp(encodeBsp(level), "test.bsp", game.diagnostics);
        const Assets later = assets();
        const Appearance look = appearanceOf(later.shader(read.shaders[read.surfaces.back().shader].name), later);
        return {look, later.image(look.image).value_or(Image{})};
    }

    Game game;
    Dialect dialect = Dialect::Godot;
    Map map;
    Level level;
};

TEST_F(Props, AGlbKeepsItsTextureAndItsEntity) {
    defineCrate(R"({"path": "models/crate.glb", "scale": 10})");
    build(entity("crate", {{"origin", "50 0 8"}, {"targetname", "box"}}));
    EXPECT_EQ(game.messages(), "");
    EXPECT_EQ(level.entities.back(),
              (Entity{{{"classname", "crate"}, {"origin", "50 0 8"}, {"targetname", "box"}, {"model", "*1"}}}));
    EXPECT_EQ(level.surfaces.back().bake.castShadows, 1);
    EXPECT_TRUE(level.surfaces.back().bake.charting.unwraps());
    EXPECT_EQ(lookOfLastSurface().second, Image(8, 4, kOrange));
}

TEST_F(Props, SoDoesAMiscModelOfQuake3) {
    dialect = Dialect::Quake3;
    build(entity("misc_model", {{"origin", "0 0 8"}, {"model", "models/crate.glb"}}));
    EXPECT_EQ(game.messages(), "");
    EXPECT_EQ(lookOfLastSurface().second, Image(8, 4, kOrange));
}

TEST_F(Props, AGlbKeepsItsPlainColourAndItsHoles) {
    game.add("models/Crate.glb", glb(R"("baseColorFactor": [1, 0.2159, 0, 1])", R"(, "alphaMode": "MASK")"));
    defineCrate(R"("models/crate.glb")");
    reachOfCrate();
    const auto [look, image] = lookOfLastSurface();
    EXPECT_EQ(image.pixels.at(0), kOrange);
    EXPECT_EQ(look.blend, Appearance::Blend::Mask);
}

TEST_F(Props, StandAsTheEditorShowsThem) {
    defineCrate(R"({"path": "models/crate.glb", "scale": [size, 10]})");
    EXPECT_EQ(reachOfCrate(), Vec3(30, 10, 20));
    EXPECT_EQ(reachOfCrate({{"size", "10 20 30"}}), Vec3(30, 20, 60));
    EXPECT_EQ(reachOfCrate({{"angle", "90"}}), Vec3(-10, 30, 20));
    EXPECT_EQ(reachOfCrate({{"angles", "90 0 0"}}), Vec3(20, 10, -30));
    EXPECT_EQ(reachOfCrate({{"angles", "0 0 90"}}), Vec3(30, -20, 10));
    EXPECT_EQ(reachOfCrate({{"angle", "-1"}}), Vec3(-20, 10, 30));
}

TEST_F(Props, TakeTheScaleOfTheGameConfigurationOrElseMetres) {
    defineCrate(R"("models/crate.glb")");
    EXPECT_EQ(reachOfCrate(), Vec3(96, 32, 64));
    game.add("editor/GameConfig.cfg", R"({"name": "g", "entities": {"scale": {{ scale != "" -> scale, 4 }} }})");
    EXPECT_EQ(reachOfCrate(), Vec3(12, 4, 8));
    EXPECT_EQ(reachOfCrate({{"scale", "2"}}), Vec3(6, 2, 4));
}

TEST_F(Props, AMissingModelCostsOneWarning) {
    defineCrate(R"("models/gone.glb")");
    build(entity("crate", {{"origin", "0 0 8"}}) + entity("crate", {{"origin", "64 0 8"}}));
    EXPECT_EQ(game.diagnostics.messages().size(), 1U);
    EXPECT_THAT(game.messages(), HasSubstr("models/gone.glb is left out"));
    EXPECT_EQ(level.entities.back(), (Entity{{{"classname", "crate"}, {"origin", "64 0 8"}}}));
}

TEST_F(Props, ALampDoesNotShadowItselfAndAStartHasNoModel) {
    game.add("game.fgd", R"(@BaseClass model("models/crate.glb") = Shown []
                            @PointClass base(Shown) = light_lamp []  @PointClass base(Shown) = info_player_start [])");
    build(entity("light_lamp", {{"origin", "0 0 64"}}));
    EXPECT_EQ(level.models.size(), 1U);
    EXPECT_EQ(level.surfaces.back().bake.castShadows, 0);
    EXPECT_EQ(map.entities.size(), 4U);
}

TEST_F(Props, TheFgdIsTheOneNamedOrElseTheOneThatFits) {
    game.add("a/a.fgd", "@PointClass = other []");
    game.add("b/b.fgd", "@include \"..\\C\\c.fgd\" @PointClass base(c) = crate []");
    game.add("c/c.fgd", "@BaseClass = c [ mass(integer) : : 5 ]");
    game.add("d/Named.fgd", "@PointClass = crate [ mass(integer) : : 7 ]");
    build(entity("crate", {}));
    EXPECT_EQ(level.entities.back().text({"mass"}), "5");
    for (const char* named : {"builtin:named.fgd", "external:../d/Named.fgd", "external:C:\\mine\\Named.fgd"}) {
        build(entity("crate", {}), {{"_tb_def", named}});
        EXPECT_EQ(level.entities.back().text({"mass"}), "7") << named;
    }
}

TEST_F(Props, ABrokenFgdIsOnlyAWarning) {
    game.add("game.fgd", "@PointClass = crate [\nmass(integer");
    build(entity("crate", {}));
    EXPECT_THAT(game.messages(), HasSubstr("game.fgd:2: the file ends"));
}

TEST_F(Props, APlaceholderIsNoDefault) {
    game.add("game.fgd",
             R"(@PointClass = light [ light(integer) : : 200  wait(integer) : : 2  mangle(string) : : "0 -90 0"
                            _anglescale(string) : : "0.5"  angles(string) : : "0 0 0"  range(float) : : 7 ])");
    const std::string lamp = entity("light", {{"origin", "0 0 64"}, {"wait", "3"}});
    Entity expected{{{"classname", "light"}, {"origin", "0 0 64"}, {"wait", "3"}, {"light", "200"}}};
    dialect = Dialect::Quake;
    build(lamp);
    EXPECT_EQ(map.entities.back().keys, expected);
    dialect = Dialect::Qodot;
    build(lamp);
    expected.set("range", "7");
    EXPECT_EQ(map.entities.back().keys, expected);
}

} // namespace
} // namespace q3kiln::test
