#include "tests/apps/game_commands.h"
#include "tests/support/test_pack.h"

#include "apps/input/level_input.h"
#include "bsp/file/bot_file.h"
#include "bsp/file/container.h"
#include "bsp/level/level_queries.h"
#include "core/text.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/core/files.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace q3kiln::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

std::string sealedMap() {
    return world(room()) + playerStart() + light({0, 0, 192});
}

std::string leakingMap() {
    return world(box({-256, -256, -16}, {256, 256, 0})) + playerStart() + light({0, 0, 192});
}

/// A game with maps/room.map.
class Commands : public GameCommands {
protected:
    Commands() { game.add("maps/room.map", sealedMap()); }

    /// As export and render see it.
    Level restored(const std::string& name) {
        LevelInput input = readLevel(pathFromText(at(name)), game.diagnostics);
        restoreGeneratedShaders(input, game.assets(), OldLight::Loaded, game.diagnostics);
        return input.level;
    }

    /// Leaves maps/room.bsp as another compiler would: lit, and with no trace of its lights.
    void makeForeignBsp() {
        succeed("bsp @maps/room.map");
        succeed("light @maps/room.bsp --bounces 0");
        Level foreign = level("maps/room.bsp");
        foreign.source.reset();
        game.add("maps/room.bsp", encodeBsp(foreign));
    }
};

TEST_F(Commands, AnExportRemovesTheLightOfTheOneThatItReplaces) {
    succeed("build @maps/room.map -o @out --bounces 0 --samplesize 4 --atlas-size 128 --light-layers direct --probes");
    const Words old{"room_lightmap_1002.png", "room_lightmap_direct_1001.png", "room_probes.bin",
                    "room_lightgrid.json"};
    for (const std::string& name : old)
        EXPECT_TRUE(has("out/" + name)) << name;
    game.add("out/room_lightmap_1050.png", "another level's");
    succeed("build @maps/room.map -o @out --bounces 0 --no-grid");
    for (const std::string& name : old)
        EXPECT_FALSE(has("out/" + name)) << name;
    EXPECT_TRUE(has("out/room_lightmap_1001.png") && has("out/room_lightmap_1050.png"));

    game.add("photo.png", "outside");
    game.add("out/room.gltf",
             "{\n"
             R"(  "scenes": [{"extras": {"q3kiln": [{"file": "../photo.png"}, {"file": "room.prt"}]}}]})");
    succeed("export @out/room.bsp");
    EXPECT_TRUE(has("photo.png") && has("out/room.prt"));
}

TEST_F(Commands, AFileKeepsItsPermissionsAndABadFolderIsFoundFirst) {
    using std::filesystem::perms;
    succeed("bsp @maps/room.map");
    std::filesystem::permissions(at("maps/room.bsp"), perms::owner_read | perms::owner_write);
    const perms before = std::filesystem::status(at("maps/room.bsp")).permissions();
    succeed("vis @maps/room.bsp");
    EXPECT_EQ(std::filesystem::status(at("maps/room.bsp")).permissions(), before);
    EXPECT_THAT(attempt("build @maps/room.map -o @maps/room.bsp/below").err, HasSubstr("this is a file"));
}

TEST_F(Commands, BuildReportsWhatItWrote) {
    const Json report = succeed("build @maps/room.map -o @out --bounces 0");
    EXPECT_EQ(report["ok"], true);
    EXPECT_EQ(report["command"], "build");
    EXPECT_EQ(report["error"], nullptr);
    EXPECT_EQ(report["warnings"], Json::array());
    EXPECT_EQ(report["level"]["sealed"], true);
    EXPECT_EQ(report["level"]["lit"], true);
    EXPECT_EQ(report["counts"]["brushes"], 6);
    EXPECT_EQ(report["counts"]["lightEntities"], 1);
    EXPECT_GT(report["counts"]["luxels"], 0);
    for (const char* stage : {"read", "bsp", "light", "export", "write", "total"})
        EXPECT_TRUE(report["seconds"].contains(stage)) << stage;
    EXPECT_EQ(report["outputs"][0]["kind"], "bsp");
    EXPECT_EQ(report["outputs"][1]["kind"], "gltf");
    for (const Json& file : report["outputs"])
        EXPECT_EQ(file["bytes"], std::filesystem::file_size(pathFromText(file["path"].get<std::string>())));
    EXPECT_TRUE(has("out/room.bsp") && has("out/room.gltf") && has("out/room_lightmap_1001.png"));
}

TEST_F(Commands, TheStagesOneByOneGiveWhatBuildGives) {
    succeed("build @maps/room.map -o @out --samplesize 32 --bounces 1 --threads 3");
    succeed("bsp @maps/room.map --samplesize 32");
    EXPECT_EQ(succeed("info @maps/room.bsp")["level"]["lit"], false);
    succeed("vis @maps/room.bsp");
    succeed("light @maps/room.bsp --bounces 1 --threads 1");
    succeed("export @maps/room.bsp");
    for (const std::string name : {"room.bsp", "room.gltf", "room_lightmap_1001.png"})
        EXPECT_TRUE(bytes("maps/" + name) == bytes("out/" + name)) << name;
}

TEST_F(Commands, BothFormsRunTheSameStages) {
    succeed("bsp @maps/room.map -o @native.bsp --samplesize 24");
    succeed("light @native.bsp --bounces 0 --no-grid --no-styles --filter --supersampling 2");
    succeed("-fs_homepath @none -meta -bsp -samplesize 24 @maps/room");
    const Json report = succeed("-fs_homepath @none -light -nogrid -nostyles -stitch -filter -super 2 @maps/room.map");
    EXPECT_EQ(report["warnings"], Json::array());
    Level translated = level("maps/room.bsp");
    translated.entities[0].erase("_q3map2_cmdline");
    EXPECT_TRUE(translated == level("native.bsp"));
}

TEST_F(Commands, QuietPrintsNothingButWhatInfoFinds) {
    const Outcome quiet = attempt("bsp @maps/room.map --quiet");
    EXPECT_EQ(quiet.out + quiet.err, "");
    EXPECT_THAT(attempt("bsp @maps/room.map").out, HasSubstr("room.prt\nDone in "));
    EXPECT_THAT(attempt("info @maps/room.bsp --quiet").out, HasSubstr("room: IBSP 46, not lit, sealed"));
    EXPECT_THAT(attempt("-info @maps/room").out, HasSubstr(" 6 brushes\n"));
}

TEST_F(Commands, RenderWritesAPictureOfTheSizeAsked) {
    succeed("build @maps/room.map --bounces 0 --glb");
    EXPECT_THAT(bytes("maps/room.glb"), testing::StartsWith("glTF"));
    succeed("render @maps/room.bsp -o @room.png --size 24 16 --camera 0 0 64 0 90");
    const Image picture = decodeImage(bytes("room.png"), "room.png");
    EXPECT_EQ(IVec2(picture.width, picture.height), IVec2(24, 16));
    EXPECT_GT(picture.at(12, 8).x, 64);
}

TEST_F(Commands, ALeakLeavesAPointFileUntilItIsSealed) {
    game.add("maps/room.map", leakingMap());
    expectFailure("bsp @maps/room.map --leak-test", "not sealed");
    EXPECT_FALSE(has("maps/room.bsp"));
    const std::vector<double> coordinates = leadingNumbers(bytes("maps/room.lin"));
    EXPECT_GE(coordinates.size(), 6U);
    EXPECT_EQ(coordinates.size() % 3, 0U);

    const Json report = succeed("bsp @maps/room.map");
    EXPECT_EQ(report["level"]["sealed"], false);
    EXPECT_EQ(report["outputs"][0]["kind"], "leak");
    EXPECT_FALSE(report["warnings"].empty());
    EXPECT_TRUE(has("maps/room.bsp"));

    game.add("maps/room.map", sealedMap());
    succeed("bsp @maps/room.map --leak-test");
    EXPECT_FALSE(has("maps/room.lin"));
}

TEST_F(Commands, ThePortalFileIsThereWhileTheMapIsSealed) {
    EXPECT_EQ(succeed("bsp @maps/room.map")["outputs"][1]["kind"], "portals");
    EXPECT_THAT(bytes("maps/room.prt"), testing::StartsWith("PRT1\n"));
    succeed("vis @maps/room.bsp");
    succeed("-vis -fast -saveprt @maps/room.map");
    EXPECT_TRUE(has("maps/room.prt"));

    game.add("maps/room.map", leakingMap());
    succeed("bsp @maps/room.map");
    EXPECT_FALSE(has("maps/room.prt"));
    EXPECT_THAT(succeed("-vis @maps/room.map")["notes"].dump(), HasSubstr("not sealed"));
    EXPECT_EQ(level("maps/room.bsp").visibility.clusters, 0);
}

TEST_F(Commands, VisNeedsOnlyTheBspAndChangesNothingElse) {
    makeForeignBsp();
    const Level before = level("maps/room.bsp");
    EXPECT_EQ(succeed("-vis -merge @maps/room.map")["warnings"], Json::array());
    EXPECT_FALSE(has("maps/room.prt"));
    succeed("vis @maps/room.bsp -o @again.bsp");
    EXPECT_EQ(bytes("again.bsp"), bytes("maps/room.bsp"));
    Level after = level("again.bsp");
    EXPECT_GT(std::exchange(after.visibility, {}).clusters, 0);
    EXPECT_EQ(after.entities[0].text({"_q3map2_cmdline"}), "-vis -merge");
    after.entities[0].erase("_q3map2_cmdline");
    EXPECT_TRUE(after == before);
}

TEST_F(Commands, BuildRunsVisAsAskedOrAsItsQualityImplies) {
    const auto wall = [](double x, double gap) {
        return box({x, -256, 0}, {x + 16, gap, 256}) + box({x, gap + 32, 0}, {x + 16, 256, 256});
    };
    game.add("maps/room.map", world(room() + wall(-128, 0) + wall(0, 64) + wall(128, 0)) + playerStart({64, 0, 32}));
    const auto visWith = [&](const std::string& flags) {
        succeed("build @maps/room.map --bounces 0 --samplesize 128 " + flags);
        return level("maps/room.bsp").visibility;
    };
    const Visibility full = visWith("");
    const Visibility fast = visWith("--vis fast");
    EXPECT_NE(full, fast);
    EXPECT_EQ(visWith("--quality draft"), fast);
    EXPECT_EQ(visWith("--quality draft --vis full"), full);
    EXPECT_EQ(visWith("--vis off").clusters, 0);
}

TEST_F(Commands, AnotherCompilersBspTakesItsLightsFromTheMapBesideIt) {
    makeForeignBsp();
    const Level before = level("maps/room.bsp");
    succeed("light @maps/room.bsp --bounces 0");
    const Level after = level("maps/room.bsp");
    EXPECT_TRUE(after.lightmaps == before.lightmaps);
    EXPECT_TRUE(after.entities == before.entities);
}

TEST_F(Commands, ABspWhoseLightsAreGoneIsNotDarkenedInPlace) {
    makeForeignBsp();
    std::filesystem::remove(pathFromText(at("maps/room.map")));
    const std::string before = bytes("maps/room.bsp");
    expectFailure("light @maps/room.bsp", "--force");
    expectFailure("light @maps/room.bsp -o @maps/../maps", "--force");
    EXPECT_THAT(succeed("light @maps/room.bsp -o @dark.bsp")["warnings"].dump(), HasSubstr("no light entities"));
    EXPECT_TRUE(bytes("maps/room.bsp") == before);
    succeed("light @maps/room.bsp --force");
    EXPECT_TRUE(bytes("maps/room.bsp") == bytes("dark.bsp"));
}

TEST_F(Commands, ABspInAPackExportsAsALooseOneDoes) {
    succeed("build @maps/room.map --bounces 0");
    const std::string texture = "textures/test/grey.png";
    const Game elsewhere;
    std::filesystem::remove_all(elsewhere.folder() / "textures");
    const std::string pack = pathText(
        elsewhere.add("Level.PK3", pk3({{"maps/room.bsp", bytes("maps/room.bsp"), false}, {texture, bytes(texture)}})));

    succeed("export @maps/room.bsp -o @loose/room.glb");
    EXPECT_EQ(runProgram({"export", pack + ":MAPS\\room.bsp", "-o", at("named/room.glb")}).status, 0);
    EXPECT_TRUE(bytes("named/room.glb") == bytes("loose/room.glb"));
    EXPECT_EQ(runProgram({"export", pack}).status, 0);
    EXPECT_TRUE(readFile(elsewhere.folder() / "room.gltf") == bytes("maps/room.gltf"));
    EXPECT_THAT(runProgram({"light", pack}).err, HasSubstr("-o"));
}

TEST_F(Commands, AnUnlitBspOrOneWithAShortGridStillExports) {
    succeed("bsp @maps/room.map");
    succeed("export @maps/room.bsp");
    EXPECT_THAT(bytes("maps/room.gltf"), HasSubstr("\"lighting\": \"none\""));

    succeed("light @maps/room.bsp --bounces 0");
    const std::string whole = bytes("maps/room.bsp");
    const auto lumps = bsp_file::splitLumps(whole, "room").lumps;
    bsp_file::Container<std::string> cut;
    std::ranges::copy(lumps, cut.lumps.begin());
    cut.lumps[bsp_file::kGrid].erase(0, 8);
    game.add("maps/room.bsp", bsp_file::joinLumps(cut));
    EXPECT_THAT(succeed("export @maps/room.bsp")["warnings"].dump(), HasSubstr("the lightgrid has"));
    EXPECT_TRUE(has("maps/room_lightmap_1001.png") && !has("maps/room_lightgrid.png"));
}

TEST_F(Commands, FourExternalPagesThatAreNotSquareKeepTheirColours) {
    succeed("bsp @maps/room.map");
    Level paged = level("maps/room.bsp");
    for (int page = 0; page < 4; ++page) {
        paged.surfaces.at(page).lightmap[0] = page;
        paged.lightmaps.emplace_back(128, 128);
        game.add("maps/room/lm_000" + std::to_string(page) + ".tga",
                 encodeTga(Image(256, 128, Rgba8(page + 1, 0, 0, 255))));
    }
    game.add("maps/room.bsp", encodeBsp(paged, PagePlace::Files));
    succeed("export @maps/room.bsp --overbright-bits 0");
    const Image atlas = decodeImage(bytes("maps/room_lightmap_1001.png"), "atlas");
    for (int page = 0; page < 4; ++page)
        EXPECT_THAT(atlas.pixels, testing::Contains(Rgba8(page + 1, 0, 0, 255)));
}

TEST_F(Commands, BuildExportsLightThatTheBspCannotHold) {
    succeed("build @maps/room.map --bounces 0 --range hdr --no-udim --atlas-name lm --collision --lights");
    succeed("export @maps/room.bsp -o @again/room.gltf --range hdr --no-udim --atlas-name lm --collision --lights");
    EXPECT_TRUE(bytes("maps/room.gltf") == bytes("again/room.gltf"));
    EXPECT_GT(bytes("maps/lm.exr").size(), bytes("again/lm.exr").size());
    expectFailure("build @maps/room.map --glb --engine unreal", "not a .glb", 2);
}

TEST_F(Commands, APackWithoutExactlyOneMapSaysWhatItHolds) {
    game.add("none.pk3", pk3({{"maps/a.map", "x"}}));
    game.add("two.pk3", pk3({{"maps/a.bsp", "x"}, {"maps/b.bsp", "x"}}));
    game.add("flat.pk3", pk3({{"a.bsp", "x"}}));
    expectFailure("info @flat.pk3", "nothing in maps/; at its top it has a.bsp");
    expectFailure("info @none.pk3", "no BSP in maps/, only maps/a.map");
    expectFailure("info @two.pk3", "2 maps: maps/a.bsp, maps/b.bsp");
    expectFailure("info @two.pk3:maps/c.bsp", "does not hold maps/c.bsp");
    expectFailure("info @two.pk3:maps/a.bsp", "two.pk3:maps/a.bsp");
}

TEST_F(Commands, ABuildMenusLinesRunAsTheyAre) {
    game.add("root/mod/maps/x.map", sealedMap());
    game.add("root/baseq3/textures/test/grey.png", bytes("textures/test/grey.png"));
    const std::string paths = "-fs_basepath @root -fs_game mod ";
    EXPECT_EQ(succeed(paths + "-meta -bsp -samplesize 12 @root/mod/maps/x.map")["warnings"], Json::array());
    EXPECT_EQ(succeed(paths + "-light -nogrid -nostyles -stitch -filter -super 2 @root/mod/maps/x.map")["warnings"],
              Json::array());
    const Level lit = level("root/mod/maps/x.bsp");
    EXPECT_EQ(lit.source.value().sampleSize, 12);
    EXPECT_TRUE(!lit.lightmaps.empty() && lit.grid.empty());
}

TEST_F(Commands, AFormatIsChosenWhenCompilingOrLighting) {
    succeed("bsp @maps/room.map --format ibsp47");
    EXPECT_EQ(succeed("light @maps/room.bsp --bounces 0")["level"]["format"], "IBSP 47");
    succeed("light @maps/room.bsp --bounces 0 --format fbsp");
    EXPECT_EQ(level("maps/room.bsp").lightmaps.at(0).width, 512);
}

TEST_F(Commands, ExternalPagesAreFoundLooseAndPackedAndSurviveVis) {
    succeed("bsp @maps/room.map");
    succeed("-light -lightmapsize 256 -deluxe @maps/room");
    succeed("vis @maps/room.bsp");
    const Level loose = restored("maps/room.bsp");
    EXPECT_EQ(loose.lightmaps.at(0).width, 256);
    EXPECT_EQ(loose.deluxemaps.size(), 1U);
    game.add("p.pk3", pk3({{"maps/room.bsp", bytes("maps/room.bsp"), false},
                           {"maps/room/lm_0000.tga", bytes("maps/room/lm_0000.tga"), false},
                           {"maps/room/lm_0001.tga", bytes("maps/room/lm_0001.tga"), false}}));
    EXPECT_TRUE(restored("p.pk3") == loose);

    game.add("maps/room/lm_0007.tga", encodeTga(Image(2, 2)));
    succeed("-light @maps/room");
    EXPECT_FALSE(has("maps/room/lm_0000.tga") || has("maps/room/lm_0001.tga"));
    EXPECT_TRUE(has("maps/room/lm_0007.tga"));
}

TEST_F(Commands, LargePagesGoThroughAScriptThatIsNotStacked) {
    game.add("maps/room.map", world(room()) + playerStart() + light({0, 0, 128}, 100));
    succeed("bsp @maps/room.map");
    succeed("light @maps/room.bsp --bounces 0 --lightmap-size 256 --external-lightmaps -o @maps/plain.bsp");
    succeed("light @maps/room.bsp --bounces 0 --lightmap-size 256");
    const std::string first = bytes("maps/room.bsp");
    EXPECT_THAT(bytes("scripts/q3kiln_room.shader"),
                HasSubstr("map maps/room/lm_0000.tga\n\t\trgbGen identityLighting\n\t\ttcGen lightmap"));
    const Level plain = restored("maps/plain.bsp");
    ASSERT_LT(std::ranges::max(plain.lightmaps.at(0).pixels, {}, [](Rgba8 texel) { return texel.x; }).x, 64);
    EXPECT_TRUE(restored("maps/room.bsp") == plain);

    succeed("light @maps/room.bsp --bounces 0 --lightmap-size 256");
    EXPECT_TRUE(bytes("maps/room.bsp") == first);
    succeed("light @maps/room.bsp --bounces 0");
    EXPECT_FALSE(has("scripts/q3kiln_room.shader") || has("maps/room/lm_0000.tga"));
    EXPECT_EQ(level("maps/room.bsp").shaders, plain.shaders);
}

TEST_F(Commands, StylesBecomeStagesThatHoldNoTextButAWave) {
    game.addShader("test/late", "{\nmap textures/test/grey\n}\n{\nmap $lightmap\nblendFunc filter\n}");
    game.add("maps/my room.map",
             world(room({.floor = "test/late"}),
                   {{"_style1rgbgen", "wave SIN 0.5 0.5 0 2"}, {"_style2rgbgen", "identity } } evil { { map x"}}) +
                 playerStart() + light({0, 0, 128}, 100, {{"style", "1"}}) + light({0, 9, 128}, 100, {{"style", "2"}}));
    const Outcome outcome = runProgram({"build", at("maps/my room.map"), "--bounces", "0", "--script-styles"});
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("_style2rgbgen"), testing::Not(HasSubstr("styleMarker"))));
    EXPECT_THAT(bytes("scripts/q3kiln_my room.shader"),
                testing::AllOf(HasSubstr("rgbGen wave sin 0.5 0.5 0 2\n"), testing::Not(HasSubstr("evil"))));

    const Assets assets = game.assets();
    const Level lit = level("maps/my room.bsp");
    for (const Surface& surface : std::span(lit.surfaces).subspan(1)) {
        const std::vector<ShaderStage>& stages = assets.shader(lit.shaders[surface.shader].name).stages;
        ASSERT_EQ(stages.size(), 4U);
        EXPECT_EQ(stages[0].image, "$lightmap");
        EXPECT_EQ(stages[3].blendSource, "gl_dst_color");
        const Image style = assets.image(stages[1].image).value();
        for (const Vertex& vertex : surface.vertices) {
            const IVec2 texel(vertex.lightmapUv[0] * 128.0F);
            EXPECT_GT(style.at(texel.x, texel.y).x, 0);
        }
    }
}

TEST_F(Commands, Q3map2sGeneratedShadersGiveBackTheirTextureAndLightmap) {
    makeForeignBsp();
    Level foreign = level("maps/room.bsp");
    const Level plain = foreign;
    const std::string name = "room/" + std::string(32, 'A');
    foreign.shaders.push_back({name, 0, foreign.shaders[foreign.surfaces[0].shader].contents});
    foreign.surfaces[0].shader = static_cast<int>(foreign.shaders.size()) - 1;
    foreign.surfaces[0].lightmap[0] = kNoLightmap;
    game.add("maps/room.bsp", encodeBsp(foreign));
    game.add("maps/room/lm_0000.tga", encodeTga(Image(256, 128, Rgba8{100, 100, 100, 255})));
    game.add("scripts/q3map2_room.shader", name + "\n{\n{\nmap maps/room/lm_0000.tga\ntcgen lightmap\n}\n"
                                                  "{\nmap textures/test/grey.tga\nblendFunc filter\n}\n}\n");
    const auto lightAt = [](const Level& lit, int surface) {
        const Image& page = lit.lightmaps.at(lit.surfaces[surface].lightmap[0]);
        const IVec2 texel(lit.surfaces[surface].vertices[0].lightmapUv[0] * Vec2(page.width, page.height));
        return page.at(texel.x, texel.y).x;
    };
    const Level read = restored("maps/room.bsp");
    EXPECT_EQ(read.shaders, plain.shaders);
    EXPECT_EQ(lightAt(read, 0), 50);
    EXPECT_EQ(lightAt(read, 1), lightAt(plain, 1));
}

TEST_F(Commands, ASurfaceFileGivesSampleSizesOnEveryRun) {
    const int coarse = succeed("build @maps/room.map --bounces 0 --samplesize 64")["counts"]["luxels"];
    makeForeignBsp();
    Level foreign = level("maps/room.bsp");
    std::string text = "default\n{\n\tcastShadows 1\n\tsampleSize 32\n\tambientColor ( 0 0 0 )\n}\n";
    for (std::size_t i = 0; i < foreign.surfaces.size(); ++i) {
        foreign.surfaces[i].place = {};
        text += std::to_string(i) + " // planar\n{\n\tshader textures/test/grey\n\tsampleSize 64\n\tcastShadows 2\n}\n";
    }
    game.add("maps/room.bsp", encodeBsp(foreign));
    game.add("maps/room.srf", text.substr(0, text.find("3 //")));
    EXPECT_THAT(succeed("light @maps/room.bsp -o @other.bsp")["warnings"].dump(), HasSubstr("other surfaces"));
    game.add("maps/room.srf", text);
    for (int run = 0; run < 2; ++run)
        EXPECT_EQ(succeed("light @maps/room.bsp --bounces 0")["counts"]["luxels"], coarse);
    EXPECT_EQ(level("maps/room.bsp").surfaces[0].bake.castShadows, 2);
}

TEST_F(Commands, AStaleBotFileIsReportedOrMended) {
    // RFC 1320 gives a448017a af21d852 5fc10ae8 7aa6729d for this text.
    EXPECT_EQ(bspChecksum("abc"), 0x7A0148A4U ^ 0x52D821AFU ^ 0xE80AC15FU ^ 0x9D72A67AU);
    const std::string aas("EAAS\5\0\0\0....rest", 16);
    EXPECT_EQ(withBspChecksum(aas, 0, "").substr(8), std::string("\0\x77\xEE\x65rest", 8));
    game.add("maps/room.aas", aas);
    EXPECT_THAT(succeed("bsp @maps/room.map")["warnings"].dump(), HasSubstr("fix-aas"));
    EXPECT_EQ(bytes("maps/room.aas"), aas);
    succeed("-fixaas @maps/room.bsp");
    EXPECT_EQ(succeed("bsp @maps/room.map")["warnings"], Json::array());
    succeed("light @maps/room.bsp --bounces 0 --fix-aas");
    EXPECT_EQ(bytes("maps/room.aas"), withBspChecksum(aas, bspChecksum(bytes("maps/room.bsp")), ""));
    game.add("maps/room.aas", "EAAS");
    expectFailure("fix-aas @maps/room.bsp", "not a Quake 3 bot file");
}

TEST_F(Commands, PagesGoOutAndComeBackEdited) {
    succeed("build @maps/room.map --bounces 0");
    expectFailure("-import @maps/room.bsp", "export the lightmaps first");
    succeed("-export @maps/room.bsp");
    Image expected = level("maps/room.bsp").lightmaps.at(0);
    Image copy = decodeImage(bytes("maps/room/lightmap_0000.tga"), "");
    copy.at(3, 0) = expected.at(3, 127) = {1, 2, 3, 255};
    game.add("maps/room/lightmap_0000.tga", encodeTga(copy));
    succeed("-import @maps/room.bsp");
    EXPECT_TRUE(level("maps/room.bsp").lightmaps.at(0) == expected);
}

TEST_F(Commands, BuildReportsAMissingTextureOnce) {
    game.add("maps/room.map", world(room({.floor = "test/absent"})) + playerStart() + light({0, 0, 192}));
    EXPECT_EQ(succeed("build @maps/room.map --bounces 0")["warnings"].size(), 1U);
    EXPECT_THAT(succeed("export @maps/room.bsp")["warnings"].dump(), HasSubstr("test/absent"));
}

TEST_F(Commands, BadInputIsOneLineAndStatusOne) {
    const std::pair<const char*, const char*> cases[] = {{"bsp @absent.map", "absent.map"},
                                                         {"-light @absent", "absent.bsp"},
                                                         {"info @absent.pk3", "absent.pk3"},
                                                         {"light @maps/room.map", "takes a BSP"},
                                                         {"bsp @maps/room.map --assets @typo", "typo"},
                                                         {"build @maps/room.map -o @maps/room.map", "folder"}};
    for (const auto& [line, cause] : cases) {
        const Outcome outcome = attempt(line);
        EXPECT_EQ(outcome.status, 1) << line;
        EXPECT_THAT(outcome.err, testing::AllOf(testing::StartsWith("error: "), HasSubstr(cause))) << line;
        EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << line;
    }
}

TEST_F(Commands, JsonPlacesAnErrorAndKeepsEveryKey) {
    const Json done = succeed("bsp @maps/room.map");
    const std::string before = bytes("maps/room.bsp");
    game.add("maps/room.map", "{\n\"classname\" \"worldspawn\"\n{\n( 0 0 \xff\x01 )\n");
    const Json failed = Json::parse(attempt("bsp @maps/room.map --json").out);
    EXPECT_EQ(failed["ok"], false);
    EXPECT_EQ(failed["error"]["kind"], "failure");
    EXPECT_EQ(failed["error"]["file"], at("maps/room.map"));
    EXPECT_EQ(failed["error"]["line"], 4);
    EXPECT_EQ(failed["error"]["entity"], 0);
    EXPECT_EQ(failed["error"]["brush"], 0);
    EXPECT_TRUE(bytes("maps/room.bsp") == before);

    const Json misused = Json::parse(attempt("bsp --json").out);
    EXPECT_EQ(misused["error"]["kind"], "usage");
    for (const auto& item : done.items())
        EXPECT_TRUE(failed.contains(item.key()) && misused.contains(item.key())) << item.key();
}

TEST_F(Commands, StyledLightsAreExportedAndRenderedSwitchedOnInEveryFormat) {
    game.addShader("test/white", "surfaceparm nolightmap\n{\nmap textures/test/white\nrgbGen vertex\n}");
    game.add("maps/room.map", world(room() + box({64, 64, 0}, {96, 96, 32}, "test/white")) + playerStart() +
                                  light({0, 0, 64}, 300, {{"style", "1"}}) +
                                  light({-200, 0, 128}, 100, {{"style", "2"}}));
    const auto picture = [&](const std::string& bsp) {
        succeed("render " + bsp + " -o @room.png --size 16 16 --camera 0 0 200 0 89");
        return decodeImage(bytes("room.png"), "room.png");
    };
    succeed("build @maps/room.map -o @steady --bounces 0");
    EXPECT_FALSE(std::filesystem::exists(at("steady/q3kiln_room.shader")));
    const Image steady = picture("@steady/room.bsp");
    for (const std::string format : {"ibsp46", "fbsp"}) {
        succeed("build @maps/room.map -o @out --bounces 0 --script-styles --range overbright --format " + format);
        succeed("bsp @maps/room.map --format " + format);
        succeed("light @maps/room.bsp --bounces 0 --script-styles");
        succeed("light @maps/room.bsp --bounces 0 --script-styles");
        succeed("vis @maps/room.bsp");
        succeed("export @maps/room.bsp --range overbright");
        for (const std::string name : {"room.bsp", "room.gltf", "room.bin", "room_lightmap_1001.png"})
            EXPECT_TRUE(bytes("maps/" + name) == bytes("out/" + name)) << format << ' ' << name;
        const Image styled = picture("@maps/room.bsp");
        // Each layer is rounded to a stored byte, which is four levels on the screen.
        for (std::size_t i = 0; i < styled.pixels.size(); ++i)
            ASSERT_NEAR(styled.pixels[i].y, steady.pixels[i].y, 4) << format << ' ' << i;
    }
}

TEST_F(Commands, ADamagedLumpOfStylesIsNamed) {
    game.add("maps/room.map", world(room()) + playerStart() + light({0, 0, 64}, 300, {{"style", "1"}}));
    succeed("build @maps/room.map --bounces 0 --script-styles");
    Level lit = level("maps/room.bsp");
    std::ranges::find(lit.extraLumps, "Q3KILN_STYLES", &ExtraLump::name)->bytes.pop_back();
    game.add("maps/room.bsp", encodeBsp(lit));
    expectFailure("export @maps/room.bsp", "Q3KILN_STYLES lump is damaged");
    succeed("light @maps/room.bsp --bounces 0");
    succeed("export @maps/room.bsp");
}

TEST_F(Commands, StyleStagesGoWhereAMarkerStands) {
    game.addShader("test/grate", "{\nmap textures/test/grey\nalphaFunc GE128\ndepthWrite\n}\nq3map_styleMarker2\n"
                                 "{\nmap $lightmap\nblendFunc filter\n}");
    game.add("maps/room.map",
             world(room({.floor = "test/grate"})) + playerStart() + light({0, 0, 64}, 99, {{"style", "1"}}));
    EXPECT_EQ(succeed("build @maps/room.map --bounces 0 --script-styles")["warnings"], Json::array());
    EXPECT_THAT(bytes("scripts/q3kiln_room.shader"), HasSubstr("depthFunc equal\n\t}\n\tq3map_styleMarker2"));
}

TEST_F(Commands, AShaderOffTheListLightsTheRoomAndIsThenRemapped) {
    game.addShader("test/lamp", "qer_editorImage textures/test/white\nq3map_surfaceLight 100\n"
                                "q3map_remapShader textures/test/white");
    game.add("scripts/shaderlist.txt", "common\n");
    game.add("maps/room.map", world(room({.ceiling = "test/lamp"})) + playerStart());
    succeed("build @maps/room.map --bounces 0");
    const Level lit = level("maps/room.bsp");
    for (const Surface& surface : lit.surfaces) {
        EXPECT_EQ(lit.shaders[surface.shader].name,
                  surface.normal.z < 0 ? "textures/test/white" : "textures/test/grey");
        const IVec2 texel(surface.vertices[0].lightmapUv[0] * 128.0F);
        if (surface.normal.z > 0) {
            EXPECT_GT(lit.lightmaps.at(surface.lightmap[0]).at(texel.x, texel.y).x, 8);
        }
    }
}

TEST_F(Commands, AnEmptyWorldLeavesNoBsp) {
    game.add("maps/room.map", world("") + playerStart());
    expectFailure("bsp @maps/room.map", "world is empty");
    EXPECT_FALSE(has("maps/room.bsp"));
}

TEST_F(Commands, LiquidsFogAndHintsCanBeLeftOut) {
    game.addShader("test/pool", "surfaceparm water\nsurfaceparm nonsolid\nsurfaceparm trans");
    game.addShader("test/mist", "surfaceparm fog\nsurfaceparm nonsolid\nsurfaceparm trans\nfogparms ( 1 1 1 ) 256");
    game.add("maps/room.map", world(room() + box({-64, -64, 0}, {-32, -32, 32}, "test/pool") +
                                        box({-256, -256, 200}, {256, 256, 256}, "test/mist") +
                                        box({100, -256, 0}, {108, 256, 256}, "common/hint"),
                                    {{"_blocksize", "0"}}) +
                                  playerStart());
    const auto presentWith = [&](const std::string& option) {
        succeed("-fs_homepath @none -bsp -meta " + option + " @maps/room.map");
        const Level made = level("maps/room.bsp");
        return std::array{contentsAt(made, {-48, -48, 16}) != 0, !made.fogs.empty(),
                          leafAt(made, {90, 0, 99}) != leafAt(made, {120, 0, 99})};
    };
    EXPECT_EQ(presentWith(""), (std::array{true, true, true}));
    EXPECT_EQ(presentWith("-nowater"), (std::array{false, true, true}));
    EXPECT_EQ(presentWith("-nofog"), (std::array{true, false, true}));
    EXPECT_EQ(presentWith("-nohint"), (std::array{true, true, false}));
}

TEST_F(Commands, SurfacesKeepToTheVerticesAndIndicesAskedFor) {
    std::string teeth;
    for (int x = -240; x < 240; x += 32)
        teeth += box({x, 240, 0}, {x + 16, 256, 16});
    game.add("maps/room.map", world(room() + teeth) + playerStart() + light({0, 0, 192}));
    const auto mostWith = [&](const std::string& option) {
        succeed("-fs_homepath @none -bsp -meta " + option + " @maps/room.map");
        IVec2 most{0};
        for (const Surface& surface : level("maps/room.bsp").surfaces)
            most = glm::max(most, IVec2(surface.vertices.size(), surface.indices.size()));
        return most;
    };
    const IVec2 usual = mostWith("");
    ASSERT_TRUE(usual.x > 8 && usual.y > 12);
    EXPECT_EQ(mostWith("-mv 8").x, 8);
    EXPECT_EQ(mostWith("-mi 12").y, 9);
}

} // namespace
} // namespace q3kiln::test
