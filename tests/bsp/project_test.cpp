#include "tests/support/error_text.h"
#include "tests/support/test_map.h"

#include "bsp/project/project_draft.h"
#include "bsp/project/project_file.h"
#include "bsp/settings/dialects.h"
#include "q3kiln/core/files.h"

#include <gmock/gmock.h>

namespace q3kiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string header(const std::string& game, const std::string& format = "Valve") {
    return "// Game: " + game + "\r\n// Format: " + format + "\r\n";
}

std::string slab(const std::string& texture = "brick", const Keys& keys = {}) {
    return world(box({0, 0, 0}, {64, 64, 8}, texture), keys);
}

std::string lamp(const Keys& keys = {}, const std::string& classname = "light") {
    return entity(classname, keys);
}

class FindProject : public testing::Test {
protected:
    Project find(const std::string& text, const ProjectChoice& choice = {}) {
        const Map map = parseMap(text, "a.map", game.diagnostics);
        return findProject(map, game.folder() / "maps" / "a.map", choice, game.diagnostics);
    }
    std::string_view dialect(const std::string& text, const ProjectChoice& choice = {}) {
        return factsOf(find(text, choice).dialect).name;
    }

    Game game;
};

TEST_F(FindProject, KeepsQuake3WithoutClearEvidenceAndSaysNothing) {
    for (const std::string& text :
         {slab() + lamp(), slab(), header("q3kiln") + slab(), header("Generic") + slab() + lamp(),
          header("My Mod", "Quake3") + slab(), slab("base/wall", {{"wad", "old.wad"}}) + lamp({{"wait", "2"}}),
          slab() + lamp({{"_light", "300"}}), world("") + entity("func_door", {}, box({0, 0, 0}, {8, 8, 8}))})
        EXPECT_EQ(dialect(text), "quake3") << text;
    game.diagnostics.onMessage = [](const Message& message) { FAIL() << message.text; };
    find(slab("base/floor") + lamp());
}

TEST_F(FindProject, ReadsTheHeader) {
    EXPECT_EQ(dialect(header("Quake") + slab("common/caulk") + lamp()), "quake");
    EXPECT_THAT(game.messages(), HasSubstr("read as a map for Quake, because its header names Quake"));
    EXPECT_EQ(dialect(header("Quake 2", "Quake2") + slab()), "quake2");
    EXPECT_EQ(dialect(header("Half-Life") + slab()), "halflife");
    EXPECT_EQ(dialect(header("mine-qodot_4", "Quake2") + slab()), "qodot");
    EXPECT_EQ(dialect(header("Godot") + slab()), "tbloader");
    EXPECT_EQ(dialect(header("FuncGodot") + slab()), "godot");
    EXPECT_EQ(dialect(header("bevy_example") + slab("brick", {{"_phong", "1"}}) + lamp({{"delay", "2"}})), "bevy");
    EXPECT_EQ(dialect(header("Mine") + slab() + lamp()), "generic");
}

TEST_F(FindProject, ReadsKeysClassesAndTextures) {
    EXPECT_EQ(dialect(slab("brick", {{"wad", "C:\\q.wad"}}) + lamp()), "quake");
    EXPECT_EQ(dialect(slab("brick", {{"_sunlight", "90"}}) + lamp({{"delay", "2"}})), "quake");
    EXPECT_EQ(dialect(slab("e1u1/floor") + lamp()), "quake2");
    EXPECT_EQ(dialect(slab() + lamp({{"_light", "255 255 128 200"}})), "halflife");
    EXPECT_EQ(dialect(slab() + lamp({{"intensity", "900"}}, "light_point")), "bevy");
    EXPECT_EQ(dialect(slab() + lamp({{"energy", "2"}})), "tbloader");
    EXPECT_EQ(dialect(slab() + lamp({{"light_energy", "2"}}, "fglight_omni")), "godot");
    EXPECT_EQ(dialect(world("") + entity("ground", {}, box({0, 0, 0}, {8, 8, 8}))), "generic");
    // A wad key that is left over, in a project whose textures are folders.
    EXPECT_EQ(dialect(header("Mine") + slab("8", {{"wad", "base.wad"}, {"_tb_textures", "art"}}) + lamp()), "generic");
}

TEST_F(FindProject, TellsHalfLifeByItsWad) {
    const std::string text = slab("BRICK1", {{"wad", "D:\\valve\\hl.wad"}}) + lamp();
    game.add("maps/hl.wad", "WAD2");
    EXPECT_EQ(dialect(text), "quake");
    game.add("maps/hl.wad", "WAD3");
    EXPECT_EQ(dialect(text), "halflife");
}

TEST_F(FindProject, KnowsThatNeverballsLightIsACoin) {
    const Project project = find(header("Neverball", "Quake3") + slab("mtrl/turf") + lamp());
    EXPECT_EQ(project.dialect, Dialect::Generic);
    EXPECT_EQ(project.unitsPerMetre, 64);
    EXPECT_THAT(project.lightClasses, ElementsAre(LightClass{.classname = "light", .kind = "none"}));
}

TEST_F(FindProject, WeighsAGodotProjectAgainstTheMap) {
    game.add("project.godot", "");
    EXPECT_EQ(dialect(slab() + lamp()), "quake3");
    EXPECT_EQ(dialect(slab()), "godot");
    EXPECT_EQ(dialect(header("Quake") + slab() + lamp()), "godot");
    game.add("addons/qodot/plugin.cfg", "");
    EXPECT_EQ(dialect(header("Quake") + slab("brick", {{"wad", "a.wad"}}) + lamp({{"wait", "2"}})), "qodot");
    game.add("project.godot", "enabled=PackedStringArray(\"res://addons/func_godot/plugin.cfg\")");
    EXPECT_EQ(dialect(header("Mine") + slab()), "godot");
    EXPECT_EQ(dialect(header("mine-qodot") + slab()), "qodot");
    EXPECT_EQ(find(slab()).root, game.folder());
    EXPECT_EQ(dialect(header("q3kiln", "Quake3 (Valve)") + slab()), "quake3");
}

TEST_F(FindProject, ReadsTheScaleOfAGodotProject) {
    const std::string settings = "[gd_resource script_class=\"FuncGodotMapSettings\"]\r\n\r\n[resource]\r\n";
    game.add("project.godot", "");
    game.add("addons/func_godot/default.tres", settings + "inverse_scale_factor = 32.0\r\n");
    game.add("settings/a.tres", settings + "inverse_scale_factor = 40.0\r\n");
    game.add("settings/b.tres", settings + "inverse_scale_factor = 50.0\r\n");
    EXPECT_EQ(find(slab()).unitsPerMetre, 40);

    game.add("maps/a.map.import", "[remap]\nuid=\"uid://abc\"\n");
    game.add("level.tscn", "[gd_scene]\n[ext_resource path=\"res://settings/b.tres\" id=\"2_x\"]\n[node name=\"Map\"]\n"
                           "local_map_file = \"uid://abc\"\nmap_settings = ExtResource(\"2_x\")\n");
    EXPECT_EQ(find(slab()).unitsPerMetre, 50);

    game.add("addons/tbloader/plugin.cfg", "");
    game.add("level.tscn", "[gd_scene]\n[node name=\"A\"]\nmap_inverse_scale = 8\n[node name=\"B\"]\n"
                           "map_resource = \"res://maps/a.map\"\nmap_inverse_scale = 24\n");
    EXPECT_EQ(dialect(slab()), "tbloader");
    EXPECT_EQ(find(slab()).unitsPerMetre, 24);
    EXPECT_EQ(find(slab("brick", {{"_unitspermetre", "10"}})).unitsPerMetre, 10);
}

TEST_F(FindProject, ReadsCargosDependencies) {
    game.add("Cargo.toml", "[dependencies]\nserde = \"1\"\n");
    EXPECT_EQ(dialect(header("Quake") + slab()), "quake");
    game.add("Cargo.toml", "[dependencies]\nbevy_trenchbroom = \"0.8\"\n");
    EXPECT_EQ(dialect(header("Quake") + slab()), "bevy");
}

TEST_F(FindProject, TakesTheFlagThenTheFileThenTheKey) {
    const std::string text = header("Quake") + slab("brick", {{"_dialect", "Bevy"}});
    EXPECT_EQ(dialect(text), "bevy");
    game.add("q3kiln.toml", "version = 1\ndialect = 'quake2'\n");
    EXPECT_EQ(dialect(text), "quake2");
    EXPECT_EQ(dialect(text, {Dialect::HalfLife}), "halflife");
    EXPECT_EQ(dialect(text, {.guess = false, .readFile = false}), "bevy");
    EXPECT_EQ(dialect(header("Quake") + slab(), {.guess = false, .readFile = false}), "quake3");
    EXPECT_THAT(errorText([&] { find(slab("brick", {{"_dialect", "doom"}}), {.readFile = false}); }),
                HasSubstr("_dialect needs quake3|quake|"));
}

TEST(ProjectFile, ReadsVersion1) {
    std::string text = readFile(Q3KILN_SOURCE_DIR "/tests/project_files/version1.toml");
    const ProjectFile file = parseProjectFile(text, "p");
    EXPECT_EQ(file.dialect, Dialect::Godot);
    EXPECT_EQ(file.unitsPerMetre, 16);
    EXPECT_THAT(file.textureFolders, ElementsAre(testing::Pair("textures", 5), testing::Pair("art/walls", 5)));
    EXPECT_THAT(file.flags,
                ElementsAre(DefaultFlag{"quality", {"draft"}, 8}, DefaultFlag{"bounces", {"2"}, 9},
                            DefaultFlag{"collision", {"true"}, 10}, DefaultFlag{"drop", {"*/clip", "*/skip"}, 11},
                            DefaultFlag{"size", {"320", "200"}, 12}));
    EXPECT_THAT(file.lightClasses, ElementsAre(LightClass{"torch", "spot", "power", "tint", "reach", "spread", 2.5,
                                                          DVec3{1, 0.5, 0.25}, 3},
                                               LightClass{"light_window", "none"}));

    for (std::size_t at = 0; (at = text.find('\n', at)) != std::string::npos; at += 2)
        text.insert(at, "\r");
    EXPECT_EQ(parseProjectFile("\xEF\xBB\xBF" + text + "# caf\xE9", "p").flags, file.flags);
}

TEST(ProjectFile, NamesTheLineOfAWrongEntry) {
    const std::pair<const char*, const char*> cases[] = {
        {"dialect = 'quake'", "p:1: a project file must start with the line version = 1"},
        {"\nversion = 2\nnew = 1", "p:2: version is 2, but this q3kiln reads only 1"},
        {"version = 1\n\ndialekt = 'quake'", "p:3: \"dialekt\" is not a key of a project file"},
        {"version = 1\ndialect = 'doom'", "p:2: dialect needs quake3|"},
        {"version = 1\ndialect = quake", "p:2: this is not TOML"},
        {"version = 1\nunits-per-metre = nan", "p:2: units-per-metre needs a number"},
        {"version = 1\ntextures = ['a',\n3]", "p:3: textures needs text"},
        {"version = 1\n[lights.a]\nkind = 'area'", "p:3: kind needs point, spot, sun or none"},
        {"version = 1\n[lights.a]\nscale = 2", "p:2: [lights.a] needs a kind"},
        {"version = 1\n[lights.a]\ncolour = [1, 2]", "p:3: colour needs three numbers"},
        {"version = 1\n[lights.\xD0\xBB]", "p:2: this is not TOML"},
        {"version = 1\n[lights.a]\nkind = \"po", "p:3: this is not TOML"},
    };
    for (const auto& one : cases)
        EXPECT_THAT(errorText([&] { parseProjectFile(one.first, "p"); }), HasSubstr(one.second));
    EXPECT_THAT(errorText([] { parseProjectFile(std::string(3000, '.'), "p"); }), HasSubstr("at most"));
}

TEST(ProjectDraft, KeepsTextFromMapsAsText) {
    const std::string name = "l\xE4mp_torch\"]\r\n[flags]\\";
    Map map{.entities = {{.keys = {{{"classname", name}, {"my\n\"energy", "2"}}}}}};
    ProjectDraft draft;
    draft.add(map, {.dialect = Dialect::Godot, .reason = "so", .unitsPerMetre = 20}, {"/game/art", "/elsewhere"});
    std::string text = draft.text("/game", std::nullopt);
    const ProjectFile drafted = parseProjectFile(text, "p");
    EXPECT_EQ(drafted.dialect, Dialect::Godot);
    EXPECT_EQ(drafted.unitsPerMetre, 20);
    EXPECT_THAT(drafted.textureFolders, ElementsAre(testing::Key("art")));
    EXPECT_TRUE(drafted.lightClasses.empty() && drafted.flags.empty());

    for (std::size_t at = text.find("\n# [lights"); at != std::string::npos; at = text.find("\n# ", at))
        text.erase(at + 1, 2);
    EXPECT_THAT(parseProjectFile(text, "p").lightClasses, ElementsAre(LightClass{name, "point", "my\n\"energy"}));

    draft.add(map, {.dialect = Dialect::Qodot}, {});
    EXPECT_EQ(parseProjectFile(draft.text("/game", std::nullopt), "p").dialect, std::nullopt);
}

} // namespace
} // namespace q3kiln::test
