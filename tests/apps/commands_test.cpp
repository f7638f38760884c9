#include "apps/cli.h"
#include "support/test_map.h"
#include "support/test_pack.h"

#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/core/files.h"
#include "q3kiln/core/text.h"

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

/// A game with maps/room.map. In a line, a word that starts with @ is a path inside the game.
class Commands : public testing::Test {
protected:
    Commands() { game.add("maps/room.map", sealedMap()); }

    std::string at(const std::string& name) const { return pathText(game.folder() / pathFromText(name)); }
    bool has(const std::string& name) const { return std::filesystem::exists(pathFromText(at(name))); }
    std::string bytes(const std::string& name) const { return readFile(pathFromText(at(name))); }
    Level level(const std::string& name) { return decodeBsp(bytes(name), name, game.diagnostics); }

    Outcome attempt(const std::string& line) const {
        Words arguments = words(line);
        for (std::string& word : arguments)
            if (word.starts_with('@'))
                word = at(word.substr(1));
        return runProgram(arguments);
    }
    Json succeed(const std::string& line) const {
        const Outcome outcome = attempt("--json " + line);
        EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome.err;
        return Json::parse(outcome.out);
    }
    void expectFailure(const std::string& line, const std::string& cause, int status = 1) const {
        const Outcome outcome = attempt(line);
        EXPECT_EQ(outcome.status, status) << line;
        EXPECT_THAT(outcome.err, HasSubstr(cause)) << line;
    }

    /// Leaves maps/room.bsp as another compiler would: lit, and with no trace of its lights.
    void makeForeignBsp() {
        succeed("bsp @maps/room.map");
        succeed("light @maps/room.bsp --bounces 0");
        Level foreign = level("maps/room.bsp");
        foreign.source.reset();
        game.add("maps/room.bsp", encodeBsp(foreign));
    }

    Game game;
};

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
    EXPECT_TRUE(bytes("native.bsp") == bytes("maps/room.bsp"));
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

} // namespace
} // namespace q3kiln::test
