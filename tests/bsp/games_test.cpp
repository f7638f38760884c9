#include "bsp/file/records.h"
#include "bsp/file/shared_grid.h"
#include "bsp/shading/resolved_shader.h"
#include "bsp/tools/scale.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "tests/support/error_text.h"
#include "tests/support/test_map.h"
#include "tests/support/test_pack.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstring>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;
using testing::Pair;

constexpr const char* kBlade = "v 0 0 0\nv 2 0 0\nv 0 8 0\nusemtl textures/test/white\nf 1 2 3\n";

template <class Value>
Value valueAt(const std::string& bytes, std::size_t at) {
    Value value{};
    std::memcpy(&value, &bytes.at(at), sizeof value);
    return value;
}

void putAt(std::string& bytes, std::size_t at, const auto& value) {
    std::memcpy(&bytes.at(at), &value, sizeof value);
}

std::string sheet(const std::string& texture, double z = 8) {
    std::vector<DVec3> points;
    for (const double y : {0, 32, 64})
        for (const double x : {0, 32, 64})
            points.emplace_back(x, y, z);
    return patch(3, points, texture);
}

class Games : public testing::Test {
protected:
    Assets assets() {
        options.folders.push_back(game.folder());
        return {options, game.diagnostics};
    }
    void build(const std::string& brushes, const std::string& entities = "", const Keys& keys = {}) {
        const std::string text = world(room() + brushes, keys) + playerStart({-200, -200, 32}) + entities;
        level = compileMap(parseMap(text, "test.map", game.diagnostics), assets(), {}, game.diagnostics).level;
    }
    std::vector<Surface> with(const std::string& shader) const {
        std::vector<Surface> found;
        std::ranges::copy_if(level.surfaces, std::back_inserter(found), [&](const Surface& surface) {
            return level.shaders[surface.shader].name == "textures/" + shader;
        });
        return found;
    }
    /// The contents and the surface flags that the file has for a brush of a shader with that text.
    std::pair<std::uint32_t, std::uint32_t> storedBits(const std::string& name, const std::string& body) {
        const std::string shader = fmt::format("test/s{}", shaders++);
        game.addShader(shader, body);
        options.game = name;
        build(box({0, 0, 0}, {32, 32, 32}, shader));
        level.format = name == "ja" ? BspFormat::Rbsp : BspFormat::Ibsp46;
        const std::string file = encodeBsp(level);
        const std::size_t record = file.find("textures/" + shader + '\0');
        return {valueAt<std::uint32_t>(file, record + 68) & ~contents::kDetail,
                valueAt<std::uint32_t>(file, record + 64)};
    }
    static std::string terrain(const std::string& image, const std::string& brushes) {
        return entity("func_group", {{"_indexmap", image}, {"_layers", "3"}, {"_shader", "ground"}}, brushes);
    }

    Game game;
    AssetOptions options;
    Level level;
    int shaders = 0;
};

TEST_F(Games, ASurfaceparmHasTheBitsOfItsGame) {
    EXPECT_THAT(storedBits("quakelive", "surfaceparm woodsteps"), Pair(1, 0x100000));
    EXPECT_THAT(storedBits("et", "surfaceparm woodsteps\nsurfaceparm snowsteps"), Pair(1, 0x440000));
    EXPECT_THAT(storedBits("et", "surfaceparm landmine"), Pair(1, 0x80000000));
    EXPECT_THAT(storedBits("wolf", "surfaceparm clipmissile"), Pair(0x80, 0));
    EXPECT_THAT(storedBits("reaction", "surfaceparm rq3_sand"), Pair(1, 0x401000));
    EXPECT_THAT(storedBits("unvanquished", "surfaceparm nobuild"), Pair(0x4001, 0));
    EXPECT_THAT(storedBits("quake3", "surfaceparm landmine"), Pair(1, 0));
    EXPECT_THAT(game.messages(), HasSubstr("landmine"));
}

TEST_F(Games, InJediAcademyGlassAndWaterStayOpaque) {
    EXPECT_THAT(storedBits("ja", "surfaceparm trans\nq3map_material Glass"), Pair(0x80008001, 10));
    EXPECT_THAT(storedBits("ja", "surfaceparm water"), Pair(0x8004, 0));
    EXPECT_THAT(storedBits("ja", "surfaceparm nonopaque\nsurfaceparm forcesight"), Pair(1, 0x2000000));
    EXPECT_THAT(storedBits("ja", "surfaceparm ladder"), Pair(0x2000, 0));
    storedBits("quake3", "q3map_material glass");
    EXPECT_THAT(game.messages(), HasSubstr("only for the Jedi games"));
}

TEST_F(Games, NoobSparesTheShadersThatSayOb) {
    options.noOverbounce = true;
    EXPECT_THAT(storedBits("quake3", "surfaceparm slick"),
                Pair(1, surface_flags::kSlick | surface_flags::kNoOverbounce));
    EXPECT_THAT(storedBits("quake3", "surfaceparm ob"), Pair(1, 0));
}

TEST_F(Games, ABevelSoundsLikeItsFacesInEachGame) {
    game.addShader("test/wood", "surfaceparm woodsteps");
    const DVec3 a{0, 0, 8}, b{64, 0, 8}, c{0, 64, 8}, top{0, 0, 72};
    for (const auto& [name, bits] : {std::pair{"et", 0x40000U}, {"quakelive", 0x100000U}}) {
        options.game = name;
        build(brush({{a, b, c}, {a, top, b}, {a, c, top}, {b, top, c}}, "test/wood"));
        const Brush& spike = level.brushes.back();
        ASSERT_GT(spike.sides.size(), 4U);
        for (const BrushSide& side : spike.sides)
            EXPECT_EQ(level.shaders[side.shader].surfaceFlags, bits) << name;
    }
}

TEST_F(Games, GlobalFogHasNoBrushWhereTheEngineAllowsThat) {
    game.addShader("test/haze", "fogparms ( 1 1 1 ) 512");
    for (const auto& [name, brush] : {std::pair{"et", -1}, {"quake3", 6}}) {
        options.game = name;
        build("", "", {{"_fog", "textures/test/haze"}});
        ASSERT_EQ(level.fogs.size(), 1U) << name;
        EXPECT_EQ(level.fogs[0].brush, brush);
        EXPECT_EQ(with("test/grey").at(0).fog, 0);
        EXPECT_EQ(decodeBsp(encodeBsp(level), "x.bsp", game.diagnostics).fogs, level.fogs);
    }
}

TEST_F(Games, ANamedLightGetsAStyleAndStaysWhereTheGameSwitchesIt) {
    options.game = "ja";
    build("", light({0, 0, 64}, 100, {{"targetname", "a"}}) + light({0, 0, 72}) +
                  light({0, 0, 80}, 100, {{"targetname", "b"}, {"style", "3"}}) +
                  light({0, 0, 88}, 100, {{"targetname", "a"}}));
    ASSERT_EQ(level.entities.size(), 5U);
    EXPECT_EQ(level.entities[2].text({"style"}), "32");
    EXPECT_EQ(level.entities[3].text({"style"}), "33");
    EXPECT_EQ(level.entities[3].text({"switch_style"}), "3");
    EXPECT_EQ(level.entities[4].text({"style"}), "32");

    std::string lights;
    for (int i = 0; i < 33; ++i)
        lights += light({0, 0, 64}, 100, {{"targetname", std::to_string(i)}});
    EXPECT_THAT(errorText([&] { build("", lights); }), HasSubstr("entity 34: the game can switch 32 named lights"));
    options.game = "quake3";
    build("", lights);
    EXPECT_EQ(level.entities.size(), 2U);
}

TEST_F(Games, BlanksAtTheEndOfAKeyOrAValueDoNotCount) {
    build("", entity("light ", {{"origin\t", "0 0 64 "}}));
    ASSERT_EQ(level.source->lights.size(), 1U);
    EXPECT_EQ(level.source->lights[0].keys.text({"origin"}), "0 0 64");
}

TEST(SharedGrid, NearPointsShareARecordOnlyWhenTheTableIsFull) {
    std::vector<GridPoint> grid(70000);
    for (std::size_t i = 0; i < grid.size(); ++i)
        grid[i].ambient[0] = Rgb8(i % 256, i / 256 % 256, i / 65536);
    const bsp_file::SharedGrid shared = bsp_file::sharedGrid(grid);
    EXPECT_LE(shared.records.size(), 0xFFFFU);
    int worst = 0;
    for (std::size_t i = 0; i < grid.size(); ++i) {
        const Rgb8 stored = shared.records.at(shared.indices.at(i)).ambient[0];
        worst = std::max(worst, largest(glm::abs(IVec3(stored) - IVec3(grid[i].ambient[0]))));
        ASSERT_EQ(stored == Rgb8{0}, i == 0);
    }
    EXPECT_EQ(worst, 1);
    grid.resize(0xFFFF);
    EXPECT_EQ(bsp_file::sharedGrid(grid).records, grid);
}

TEST_F(Games, StockTerrainIsDrawnByItsLayersAndCollidesAsItself) {
    game.addShader("common/terrain", "q3map_terrain\nsurfaceparm nodraw\nsurfaceparm nolightmap");
    // Both are 2 x 2, with index 1 on the left and 7 on the right.
    std::string pcx(128, '\0');
    putAt(pcx, 0, std::array<char, 12>{10, 5, 1, 8, 0, 0, 0, 0, 1, 0, 1, 0});
    putAt(pcx, 65, std::array<char, 2>{1, 2});
    game.add("maps/index.pcx", pcx + "\x01\xC1\x07\x01\x07");
    std::string bmp = "BM" + std::string(60, '\0');
    putAt(bmp, 10, std::array{54, 40, 2, 2, 0x80001, 0});
    putAt(bmp, 54, std::array{0x0701, 0x0701});
    game.add("maps/index.bmp", bmp);
    for (const char* image : {"maps/index.pcx", "maps/index.bmp"}) {
        build("", terrain(image, box({0, 0, 0}, {64, 64, 8}, "common/terrain")));
        EXPECT_TRUE(with("common/terrain").empty());
        EXPECT_EQ(with("ground_1").size(), 1U) << image;
        EXPECT_EQ(with("ground_2").size(), 1U) << image;
        const Surface blended = with("ground_1to2").at(0);
        for (const Vertex& vertex : blended.vertices) {
            EXPECT_EQ(vertex.colour[0].a, vertex.position.x > 32 ? 255 : 0);
            EXPECT_EQ(vertex.st - blended.vertices[0].st, Vec2(vertex.position - blended.vertices[0].position) / 32.0F);
        }
        EXPECT_EQ(level.shaders[level.brushes.back().sides[5].shader].name, "textures/common/terrain");
    }
    build("", terrain("maps/index.pcx", sheet("common/terrain")));
    EXPECT_EQ(with("ground_1to2").at(0).vertices.at(2).colour[0].a, 255);

    game.add("maps/cut.pcx", pcx + '\x01');
    build("", terrain("maps/cut.pcx", box({0, 0, 0}, {64, 64, 8}, "common/terrain")));
    EXPECT_THAT(game.messages(), HasSubstr("the terrain is not blended: maps/cut.pcx: the image is cut short"));
}

TEST_F(Games, DotProductTwoSquaresBeforeItsRange) {
    const auto alphaOf = [&](const std::string& mod) {
        const std::string name = fmt::format("test/s{}", shaders++);
        game.addShader(name, "q3map_alphaMod " + mod);
        build(sheet(name));
        return with(name).at(0).vertices[0].colour[0].a / 255.0;
    };
    EXPECT_NEAR(alphaOf("dotProduct2 ( 0 0 -0.5 )"), 0.25, 0.005);
    EXPECT_NEAR(alphaOf("dotProduct2 ( 0 0 0.5 )"), 0.25, 0.005);
    EXPECT_NEAR(alphaOf("dotProduct2Scale ( 0 0 0.8 ) 0.5 1"), 0.28, 0.005);
}

TEST_F(Games, AScaleLeavesAnEarlierTranslationAlone) {
    game.addShader("test/moved", "q3map_tcMod translate 1 0\nq3map_tcMod scale 2 2");
    EXPECT_EQ(assets().shader("textures/test/moved").geometry.stTransform.value()[0], Vec3(2, 0, 1));
}

TEST_F(Games, ACelShaderOutlinesWhatIsSolid) {
    game.addShader("ink", "q3map_invert\nq3map_offset -2\nsurfaceparm nolightmap\n{\nmap $whiteimage\n}");
    game.addShader("test/glass", "surfaceparm trans");
    build("", entity("func_group", {{"_celshader", "ink"}},
                     box({0, 0, 64}, {32, 32, 96}, "test/white") + box({64, 0, 64}, {96, 32, 96}, "test/glass")));
    Bounds around;
    for (const Surface& outline : with("ink"))
        for (const Vertex& vertex : outline.vertices) {
            around.add(vertex.position);
            EXPECT_LT(glm::dot(vertex.normal, vertex.position - Vec3(16, 16, 80)), 0);
        }
    EXPECT_EQ(around.min, Vec3(-2, -2, 62));
    EXPECT_EQ(around.max, Vec3(34, 34, 98));
}

TEST_F(Games, FurRisesInLayersThatFadeOnce) {
    game.addShader("test/fur", "q3map_fur 3 2 0.2");
    build(box({-256, -256, 0}, {256, 256, 8}, "test/fur"));
    std::map<float, int> alphas;
    for (const Surface& layer : with("test/fur"))
        alphas[layer.vertices[0].position.z] = layer.vertices[0].colour[0].a;
    EXPECT_THAT(alphas, testing::ElementsAre(Pair(10, 255), Pair(12, 204), Pair(14, 204)));
}

TEST_F(Games, ASurfaceModelStandsOnEachPiece) {
    game.add("models/blade.obj", kBlade);
    // The two triangles of a side of 512 are halved five times before no edge is over 130.
    game.addShader("test/lawn", "q3map_surfaceModel models/blade.obj 130 1 2 2 0 0 0");
    game.addShader("test/thin", "q3map_surfaceModel models/blade.obj 20 0.25 1 1 0 360 0");
    const auto blades = [&](const std::string& ground) {
        build(box({-256, -256, 0}, {256, 256, 8}, ground));
        std::size_t corners = 0;
        for (const Surface& surface : with("test/white"))
            corners += surface.indices.size();
        return corners / 3;
    };
    EXPECT_EQ(blades("test/lawn"), 64U);
    const Surface grown = with("test/white").at(0);
    for (const Vertex& vertex : grown.vertices)
        EXPECT_THAT(vertex.position.z, testing::AnyOf(8, 24));
    EXPECT_EQ(level.brushes.size(), 7U);
    EXPECT_NEAR(blades("test/thin"), 4096 / 4.0, 100);
}

TEST_F(Games, FoliageIsStoredOnceWithItsPlacesAndReadBack) {
    game.add("models/blade.obj", kBlade);
    game.addShader("test/lawn", "q3map_foliage models/blade.obj 1 130 1 2");
    options.game = "et";
    build(box({-256, -256, 0}, {256, 256, 8}, "test/lawn"));
    const Surface made = with("test/white").at(0);
    ASSERT_EQ(made.foliageOrigins.size(), 64U);

    level.format = BspFormat::Ibsp47;
    const std::string file = encodeBsp(level);
    const auto number = std::ranges::find(level.surfaces, made) - level.surfaces.begin();
    const std::size_t record = valueAt<int>(file, 8 + 13 * 8) + 104 * number;
    EXPECT_EQ(valueAt<int>(file, record + 8), 5);
    EXPECT_EQ(valueAt<int>(file, record + 16), 3 + 64);
    EXPECT_EQ(valueAt<IVec2>(file, record + 96), IVec2(64, 3));

    const Surface read = decodeBsp(file, "x.bsp", game.diagnostics).surfaces.at(number);
    ASSERT_EQ(read.indices, made.indices);
    EXPECT_LT(glm::distance(read.vertices.back().position, made.vertices.back().position), 1e-3);
}

TEST_F(Games, AnAdvertisementIsOnePatch) {
    options.game = "quakelive";
    build("", entity("advertisement", {{"cellId", "7"}, {"_patchMeta", "1"}}, sheet("test/white")));
    ASSERT_EQ(level.extraLumps.size(), 1U);
    const std::string& record = level.extraLumps[0].bytes;
    EXPECT_EQ(record.size(), 128U);
    EXPECT_EQ(valueAt<int>(record, 0), 7);
    EXPECT_EQ(valueAt<Vec3>(record, 28), Vec3(64, 64, 8));
    EXPECT_STREQ(&record[64], "*1");
    EXPECT_EQ(valueAt<Vec3>(scaledLevel(level, {Vec3{2}}).extraLumps[0].bytes, 28), Vec3(128, 128, 16));
    EXPECT_THAT(errorText([&] { build("", entity("advertisement", {}, box({0, 0, 8}, {8, 8, 16}))); }),
                HasSubstr("entity 2: an advertisement must be one patch"));
}

TEST_F(Games, DaemonsKeywordsAndWolfensteinsGiveThePicture) {
    game.addShader("test/new",
                   "{\ndiffuseMap textures/test/white\nnormalMap textures/test/grey\nglowMap textures/test/grey\n}");
    game.addShader("test/old", "diffuseMap textures/test/white");
    game.addShader("test/staged", "{\nstage diffuseMap\nmap textures/test/white\n}");
    game.addShader("test/wolf", "{\nmap $lightmap\n}\n{\nmapComp textures/test/white\nblendFunc filter\n}");
    const Assets all = assets();
    for (const char* name : {"textures/test/new", "textures/test/old", "textures/test/staged", "textures/test/wolf"}) {
        const Appearance look = appearanceOf(all.shader(name), all);
        EXPECT_EQ(look.image, "textures/test/white") << name;
        EXPECT_TRUE(look.lit) << name;
    }
    EXPECT_EQ(appearanceOf(all.shader("textures/test/new"), all).glowImage, "textures/test/grey");
    EXPECT_EQ(shading::resolveShader(all.shader("textures/test/new"), all).finish.normal, "textures/test/grey");
}

TEST_F(Games, PacksAreOrderedAndForbiddenAsTheEngineHasIt) {
    game.add("z_a.pk3", pk3({{"who", "z_a"}}));
    game.add("zz.dpk", pk3({{"who", "zz"}}));
    game.add("a_1.dpkdir/who", "folder");
    EXPECT_EQ(assets().read("who").value().bytes, "z_a");
    options.game = "xonotic";
    EXPECT_EQ(assets().read("who").value().bytes, "zz");
    options.forbidden = {"Z*"};
    EXPECT_EQ(assets().read("who").value().bytes, "folder");
}

TEST_F(Games, Quake3TriesOneKindOfImageEverywhereBeforeTheNext) {
    game.add("mod/textures/a.png", "mod");
    game.add("textures/a.tga", "base");
    options = {.folders = {game.folder() / "mod"}, .game = "quake3"};
    EXPECT_EQ(assets().imageFile("textures/a").value().bytes, "base");
    options.game = "unvanquished";
    EXPECT_EQ(assets().imageFile("textures/a").value().bytes, "mod");
}

TEST_F(Games, ALinkInAPackLeadsToItsTarget) {
    game.add("a.pk3", pk3({{"x/real", "found"},
                           {.name = "y/link", .bytes = "../x/real", .isLink = true},
                           {.name = "y/loop", .bytes = "loop", .isLink = true}}));
    EXPECT_EQ(assets().read("y/link").value().bytes, "found");
    EXPECT_FALSE(assets().read("y/loop"));
    EXPECT_THAT(game.messages(), HasSubstr("leads through too many others"));
}

TEST_F(Games, AJpegTakesItsAlphaFromTheBlueOfItsTwin) {
    // An image is decoded by what it holds, whatever its name.
    game.add("textures/a.jpg", encodePng(Image(4, 4, Rgba8{1, 2, 3, 255})));
    game.add("textures/a_alpha.jpg", encodePng(Image(4, 4, Rgba8{9, 9, 77, 255})));
    EXPECT_EQ(assets().image("textures/a").value().at(0, 0), Rgba8(1, 2, 3, 77));
    EXPECT_EQ(decodeImage(assets().imageFile("textures/a").value().bytes, "a").at(0, 0).a, 77);
}

TEST_F(Games, ADdsIsReadAndACrnIsNamedAsTheCause) {
    std::string dds = "DDS " + std::string(124, '\0');
    putAt(dds, 12, std::array{4, 4});
    putAt(dds, 84, "DXT1");
    game.add("dds/textures/red.dds", dds + std::string("\0\xF8\0\0\0\0\0\0", 8));
    game.add("textures/cut.dds", dds);
    game.add("textures/crunched.crn", "Hx");
    const Assets all = assets();
    EXPECT_EQ(all.image("textures/red").value().at(3, 3), Rgba8(255, 0, 0, 255));
    EXPECT_FALSE(all.image("textures/cut"));
    EXPECT_EQ(all.textureSize(all.shader("textures/crunched")), IVec2(64));
    EXPECT_THAT(game.messages(), HasSubstr("cut.dds: the image is cut short"));
    EXPECT_THAT(game.messages(), HasSubstr("crunched.crn: q3kiln cannot read this kind of image"));
}

} // namespace
} // namespace q3kiln::test
