#include "tests/apps/cli.h"
#include "tests/support/test_map.h"

#include "apps/cli/native/native_form.h"
#include "apps/settings/project_defaults.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/core/files.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace q3kiln::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

template <class Kind>
Kind requestIn(const Project& project, const std::string& line) {
    const Invocation invocation = parseNativeForm(words(line));
    return withDefaults(std::get<Kind>(invocation.requests[0]), project, Job{.requestOver = invocation.requestOver});
}

TEST(ProjectDefaults, ComeAfterTheDialectsAndBeforeTheUsers) {
    Project project{.dialect = Dialect::Godot};
    EXPECT_EQ(requestIn<BuildRequest>(project, "build a.map").exporting.metresPerUnit, 1.0 / 32);
    EXPECT_EQ(requestIn<WatchRequest>(project, "watch a.map").build.vis, VisEffort::Off);
    EXPECT_EQ(requestIn<ExportRequest>({Dialect::Bevy}, "export a.bsp").exporting.metresPerUnit, 0.0254);
    EXPECT_EQ(requestIn<LightRequest>({Dialect::Quake}, "light a.bsp").light.bounces, 0);
    EXPECT_EQ(requestIn<LightRequest>({Dialect::Quake}, "light a.bsp --bounces 3").light.bounces, 3);

    project.flags = {{"vis", {"fast"}}, {"scale", {"2"}}, {"drop", {"a", "b"}}, {"size", {"30", "20"}}};
    const auto build = requestIn<BuildRequest>(project, "build a.map --scale 3 --drop c");
    EXPECT_EQ(build.vis, VisEffort::Fast);
    EXPECT_EQ(build.exporting.metresPerUnit, 3);
    EXPECT_THAT(build.exporting.dropTextures, testing::ElementsAre("a", "b", "c"));
    EXPECT_EQ(requestIn<ExportRequest>(project, "export a.bsp").exporting.metresPerUnit, 2);
    EXPECT_EQ(requestIn<RenderRequest>(project, "render a.bsp -o a.png").render.height, 20);
}

class InProject : public testing::Test {
protected:
    Outcome run(const std::string& line, const std::string& file) const {
        Words all = words(line);
        all.push_back(pathText(game.folder() / file));
        return runProgram(all);
    }
    std::string compiledDialect() {
        const std::string bytes = readFile(game.folder() / "maps/a.bsp");
        return std::string(decodeBsp(bytes, "a.bsp", game.diagnostics).entities[0].text({"_dialect"}));
    }
    void addMap(const std::string& name, const std::string& more = "") const {
        game.add("maps/a.map", "// Game: " + name + "\n" + world(room({.min = {-64, -64, 0}, .max = {64, 64, 96}})) +
                                   playerStart() + light({0, 0, 64}) + more);
    }

    Game game;
};

TEST_F(InProject, NamesTheDialectInTheReportAndTheBsp) {
    addMap("Quake");
    const Outcome outcome = run("bsp --json", "maps/a.map");
    EXPECT_EQ(Json::parse(outcome.out)["dialect"], "quake");
    EXPECT_THAT(outcome.err, HasSubstr("read as a map for Quake, because"));
    EXPECT_EQ(compiledDialect(), "quake");
    EXPECT_EQ(Json::parse(run("info --json", "maps/a.bsp").out)["dialect"], "quake");

    EXPECT_EQ(run("bsp --dialect quake3", "maps/a.map").status, 0);
    EXPECT_EQ(compiledDialect(), "");
    EXPECT_EQ(run("bsp --only-entities", "maps/a.map").status, 0);
    EXPECT_EQ(compiledDialect(), "");
}

TEST_F(InProject, TheQ3map2FormNeitherGuessesNorReadsTheFile) {
    addMap("Quake");
    game.add("q3kiln.toml", "not a project file");
    EXPECT_EQ(run("-bsp", "maps/a.map").status, 0);
    EXPECT_EQ(compiledDialect(), "");
    EXPECT_EQ(run("-light", "maps/a.bsp").status, 0);
    EXPECT_EQ(run("-bsp --dialect quake", "maps/a.map").status, 0);
    EXPECT_EQ(compiledDialect(), "quake");
    EXPECT_EQ(run("bsp", "maps/a.map").status, 1);
    EXPECT_EQ(run("bsp --no-project", "maps/a.map").status, 0);
}

TEST_F(InProject, ABspKeepsItsScaleWithoutItsProject) {
    addMap("Mine");
    const auto file = game.add("q3kiln.toml", "version = 1\nunits-per-metre = 8\n");
    ASSERT_EQ(run("bsp", "maps/a.map").status, 0);
    std::filesystem::remove(file);
    ASSERT_EQ(run("export", "maps/a.bsp").status, 0);
    EXPECT_THAT(Json::parse(readFile(game.folder() / "maps/a.gltf")).dump(), HasSubstr("\"scale\":0.125"));
}

TEST_F(InProject, RefusesWrongFlagsAndThoseThatNameFiles) {
    addMap("q3kiln");
    for (const char* flag : {"report = 'a.html'", "lightmap-dir = '..'", "atlas-name = 'a'", "output = 'a'",
                             "force = true", "assets = 'a'", "dialect = 'quake'", "quality = 'best'", "glb = 3"}) {
        game.add("q3kiln.toml", std::string("version = 1\n[flags]\n") + flag);
        const Outcome outcome = run("bsp", "maps/a.map");
        EXPECT_EQ(outcome.status, 1) << flag;
        EXPECT_THAT(outcome.err, HasSubstr("q3kiln.toml:3: "));
    }
    game.add("q3kiln.toml", "version = 1\ntextures = ['nowhere']");
    EXPECT_THAT(run("bsp", "maps/a.map").err, HasSubstr("q3kiln.toml:2: textures names \"nowhere\""));
}

TEST_F(InProject, InitDraftsAFileThatChangesNothing) {
    addMap("bevy_game", entity("wall_torch", {{"origin", "0 0 40"}, {"power", "3"}}));
    game.add("maps/broken.map", "{");
    ASSERT_EQ(run("bsp", "maps/a.map").status, 0);
    const std::string before = readFile(game.folder() / "maps/a.bsp");
    ASSERT_EQ(run("init", ".").status, 0);
    const std::string text = readFile(game.folder() / "q3kiln.toml");
    EXPECT_THAT(text, HasSubstr("\ndialect = \"bevy\""));
    EXPECT_THAT(text,
                HasSubstr("# [lights.\"wall_torch\"] # 1 in the maps\n# kind = \"point\"\n# strength-key = \"power\""));
    EXPECT_THAT(run("bsp", "maps/a.map").err, HasSubstr("because q3kiln.toml says so"));
    EXPECT_TRUE(readFile(game.folder() / "maps/a.bsp") == before);

    game.add("q3kiln.toml", "mine");
    EXPECT_THAT(run("init", "maps/a.map").err, HasSubstr("--force"));
    EXPECT_EQ(readFile(game.folder() / "q3kiln.toml"), "mine");
    EXPECT_EQ(run("init --force", "maps/a.map").status, 0);
    EXPECT_EQ(readFile(game.folder() / "q3kiln.toml"), text);
}

} // namespace
} // namespace q3kiln::test
