#include "tests/apps/cli.h"
#include "tests/support/test_map.h"

#include "apps/trenchbroom/game_configuration.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/bsp/flags.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <map>

namespace q3kiln::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using testing::HasSubstr;
using testing::Not;

/// As TrenchBroom splits parameters: at spaces outside quotes. A backslash disarms a quote, and stays in the word.
Words splitParameters(const std::string& line) {
    Words result(1);
    bool quoted = false;
    bool escaped = false;
    for (const char c : line) {
        const bool isQuote = c == '"' && !escaped;
        quoted ^= isQuote;
        escaped = c == '\\' && !escaped;
        if (isQuote || (c == ' ' && !quoted))
            result.emplace_back();
        else
            result.back() += c;
    }
    std::erase(result, "");
    return result;
}

class SetupCommand : public testing::Test {
protected:
    Outcome install(Words more = {}) const {
        more.insert(more.begin(), {"setup", "trenchbroom", "--data-dir", pathText(home.folder())});
        return runProgram(more);
    }
    Json read(const char* name) const { return Json::parse(readFile(installed / name), nullptr, true, true); }

    std::map<fs::path, std::string> installedFiles() const {
        std::map<fs::path, std::string> files;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(installed))
            if (entry.is_regular_file())
                files[entry.path()] = readFile(entry.path());
        return files;
    }

    std::string interpolate(std::string text) const {
        const std::map<std::string, std::string> variables{{"WORK_DIR_PATH", pathText(maps)},
                                                           {"MAP_DIR_PATH", pathText(maps)},
                                                           {"MAP_BASE_NAME", "my room"},
                                                           {"GAME_DIR_PATH", gamePath},
                                                           {"MODS[-1]", mod},
                                                           {"'$'", "$"}};
        for (std::size_t at = 0; (at = text.find("${", at)) != std::string::npos;) {
            const std::size_t end = text.find('}', at);
            const std::string& value = variables.at(text.substr(at + 2, end - at - 2));
            text.replace(at, end + 1 - at, value);
            at += value.size();
        }
        return text;
    }

    /// Presses Compile. Gives the status of the last tool that ran, and what they all printed.
    Outcome compile(const std::string& name, const std::string& map) const {
        install();
        const Json profiles = read("CompilationProfiles.cfg")["profiles"];
        const auto profile =
            std::find_if(profiles.begin(), profiles.end(), [&](const Json& one) { return one["name"] == name; });
        EXPECT_EQ(interpolate(profile->at("workdir")), pathText(maps));
        Outcome all;
        for (const Json& task : profile->at("tasks")) {
            if (task["type"] == "export") {
                writeFile(pathFromText(interpolate(task["target"])), map);
                continue;
            }
            const Outcome one = runProgram(splitParameters(interpolate(task["parameters"])));
            all = {one.status, all.out + one.out, all.err + one.err};
            if (one.status != 0 && task.value("treatNonZeroResultCodeAsError", false))
                break;
        }
        return all;
    }

    static std::string smallRoom(const std::string& floor = "test/grey") {
        return world(room({.min = {-64, -64, 0}, .max = {64, 64, 96}, .floor = floor})) + playerStart() +
               light({0, 0, 64});
    }

    Game home;
    Game game;
    fs::path installed = home.folder() / "games" / "q3kiln";
    fs::path maps = home.folder() / "a" / "b" / "c" / "d" / "e" / "f" / "my maps"; // too deep to see any textures
    std::string gamePath = pathText(game.folder());
    std::string mod = ".";
};

TEST_F(SetupCommand, InstallsWhatTheConfigurationNames) {
    const Outcome outcome = install();
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("restart TrenchBroom"));
    const Json config = read("GameConfig.cfg");
    EXPECT_EQ(config["version"], 9);
    EXPECT_EQ(decodeImageSize(readFile(installed / config["icon"].get<std::string>()), "icon"), IVec2(32, 32));
    EXPECT_EQ(readFile(installed / config["entities"]["definitions"][0].get<std::string>()),
              runProgram({"reference", "fgd"}).out);
    const Json& flags = config["faceattribs"]["contentflags"];
    EXPECT_EQ(flags.back()["name"], "detail");
    EXPECT_EQ(1U << (flags.size() - 1), contents::kDetail);
    EXPECT_TRUE(
        fs::is_regular_file(read("CompilationProfiles.cfg")["profiles"][0]["tasks"][1]["tool"].get<std::string>()));
}

TEST_F(SetupCommand, AddsProfilesToAnotherGameOnceAndKeepsItsOwn) {
    const std::string config = "{\"version\": 9, \"name\": \"My Game\"}";
    const Json theirs = Json::parse(R"({"name": "Mine", "workdir": "C:\\maps", "tasks": [{"type": "delete"}]})");
    home.add("games/mine/GameConfig.cfg", config);
    home.add("games/mine/CompilationProfiles.cfg",
             "\xEF\xBB\xBF// A comment\r\n" + Json{{"version", 1}, {"profiles", {theirs}}}.dump());
    installed = home.folder() / "games" / "mine";

    ASSERT_EQ(install({"--game", "My Game"}).status, 0);
    const Json profiles = read("CompilationProfiles.cfg")["profiles"];
    ASSERT_EQ(profiles.size(), 8U);
    EXPECT_EQ(profiles[0], theirs);
    EXPECT_EQ(profiles[1]["name"], "q3kiln: Draft");
    const auto once = installedFiles();
    EXPECT_EQ(once.size(), 2U);
    EXPECT_EQ(once.at(installed / "GameConfig.cfg"), config);
    EXPECT_THAT(install({"--game", "mine"}).err, HasSubstr("already"));
    EXPECT_EQ(installedFiles(), once);
    EXPECT_FALSE(fs::exists(home.folder() / "games" / "q3kiln"));
}

TEST_F(SetupCommand, KnowsTheEditorsOwnGamesAndLeavesWhatItCannotRead) {
    ASSERT_EQ(install({"--game", "Half-Life"}).status, 0);
    installed = home.folder() / "games" / "Halflife";
    EXPECT_EQ(read("CompilationProfiles.cfg")["profiles"].size(), 7U);
    EXPECT_THAT(install({"--game", "Doom"}).err, HasSubstr("has no game \"Doom\"; it has DDayNormandy, Daikatana"));

    for (const char* text : {"{\"version\": 1, \"profiles\": [", "{\"version\": 2, \"profiles\": []}", "[]"}) {
        const fs::path file = home.add("games/Quake/CompilationProfiles.cfg", text);
        EXPECT_EQ(install({"--game", "quake"}).status, 1);
        EXPECT_EQ(readFile(file), text);
    }
}

TEST_F(SetupCommand, DefinesQuake3sPickups) {
    const std::string fgd = runProgram({"reference", "fgd"}).out;
    for (const char* name : {"weapon_railgun", "ammo_slugs", "item_health_mega", "item_armor_body", "item_quad"})
        EXPECT_THAT(fgd, HasSubstr(std::string(" = ") + name + " : "));
}

TEST_F(SetupCommand, ToolShadersMeanWhatTheCompilerTakesTheirNamesFor) {
    install();
    Diagnostics diagnostics;
    const Assets scripted({.folders = {installed / "assets"}}, diagnostics);
    const Assets bare = game.assets();
    int count = 0;
    for (const fs::directory_entry& image : fs::directory_iterator(installed / "assets/textures/common")) {
        const std::string name = "textures/common/" + pathText(image.path().stem());
        EXPECT_EQ(scripted.shader(name).contents, bare.shader(name).contents) << name;
        EXPECT_EQ(scripted.shader(name).surfaceFlags, bare.shader(name).surfaceFlags) << name;
        EXPECT_EQ(scripted.textureSize(scripted.shader(name)), bare.textureSize(bare.shader(name))) << name;
        ++count;
    }
    EXPECT_GT(count, 10);
    EXPECT_THAT(diagnostics.messages(), testing::IsEmpty());
    EXPECT_THAT(game.messages(), Not(HasSubstr("missing")));
}

TEST_F(SetupCommand, ASecondRunChangesNothing) {
    install();
    const auto before = installedFiles();
    const Outcome again = install({"--json"});
    EXPECT_EQ(again.status, 0);
    EXPECT_TRUE(Json::parse(again.out)["outputs"].empty());
    EXPECT_THAT(again.err, Not(HasSubstr("differs")));
    EXPECT_EQ(installedFiles(), before);
}

TEST_F(SetupCommand, KeepsTheUsersFilesAndAddsTheRest) {
    const fs::path mine = home.add("games/q3kiln/CompilationProfiles.cfg", "mine");
    const Outcome outcome = install();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("CompilationProfiles.cfg: kept your file"));
    EXPECT_EQ(readFile(mine), "mine");
    EXPECT_EQ(installedFiles().size(), trenchBroomFiles("q3kiln").size());
}

TEST_F(SetupCommand, NamesWhatIsWrong) {
    const Outcome editor = runProgram({"setup", "radiant", "--data-dir", pathText(home.folder())});
    EXPECT_EQ(editor.status, 2);
    EXPECT_THAT(editor.err, HasSubstr("needs trenchbroom"));
    EXPECT_THAT(install({"--program", pathText(home.folder() / "none")}).err, HasSubstr("no such program"));
    home.add("games", "a file");
    const Outcome blocked = install();
    EXPECT_EQ(blocked.status, 1);
    EXPECT_THAT(blocked.err, HasSubstr("cannot make the folder"));
}

#ifdef __linux__
TEST_F(SetupCommand, FindsTheDataFolderInTheHome) {
    const char* was = std::getenv("HOME");
    const std::string saved = was == nullptr ? "" : was;
    setenv("HOME", home.folder().c_str(), 1);
    EXPECT_EQ(runProgram({"setup", "trenchbroom"}).status, 0);
    setenv("HOME", "", 1);
    EXPECT_THAT(runProgram({"setup", "trenchbroom"}).err, HasSubstr("--data-dir"));
    setenv("HOME", saved.c_str(), 1);
    EXPECT_TRUE(fs::exists(home.folder() / ".TrenchBroom/games/q3kiln/GameConfig.cfg"));
}
#endif

TEST_F(SetupCommand, TheProgramsPathStaysText) {
    const fs::path program = home.add("my ${MODS} tools/q3kiln", "");
    install({"--program", pathText(program)});
    EXPECT_EQ(interpolate(read("CompilationProfiles.cfg")["profiles"][0]["tasks"][1]["tool"]), pathText(program));
}

TEST_F(SetupCommand, DraftAndFinalLeaveALitBspBesideTheMap) {
    for (const char* name : {"Draft", "Final"}) {
        fs::remove_all(maps);
        const Outcome outcome = compile(name, smallRoom());
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_THAT(outcome.err, Not(HasSubstr("warning")));
        EXPECT_EQ(decodeBsp(readFile(maps / "my room.bsp"), name, game.diagnostics).lightmaps.size(), 1U);
    }
}

TEST_F(SetupCommand, ExportsLeaveAGltfForEachEngine) {
    for (const auto& [name, folder] : Keys{{"Export to glTF", "gltf"},
                                           {"Export for Blender", "blender"},
                                           {"Export for Godot", "godot"},
                                           {"Export for three.js", "three"},
                                           {"Export for Unreal", "unreal"}}) {
        const Outcome outcome = compile(name, smallRoom());
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_THAT(readFile(maps / "export" / folder / "my room.gltf"), HasSubstr("test_grey"));
    }
}

TEST_F(SetupCommand, ProfilesSeeTheModAndNeedNoGamePath) {
    game.add("my mod/textures/mod/floor.png", encodePng(Image(8, 8, Rgba8{255})));
    mod = "my mod";
    EXPECT_THAT(compile("Draft", smallRoom("mod/floor")).err, Not(HasSubstr("warning")));
    gamePath = "";
    mod = ".";
    const Outcome outcome = compile("Draft", smallRoom());
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("test/grey"));
}

TEST_F(SetupCommand, AFailureStopsTheRun) {
    ASSERT_EQ(compile("Draft", smallRoom()).status, 0);
    const Outcome outcome = compile("Final", "{ \"classname\" \"worldspawn\" { ( 0 0");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, Not(HasSubstr("Wrote"))) << "the old BSP must not be lit as if it were new";
}

} // namespace
} // namespace q3kiln::test
