#include "q3kiln/bsp/file/bsp_file.h"
#include "tests/apps/cli.h"
#include "tests/program/program.h"

#include <fmt/core.h>

#include <clocale>
#include <locale>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    EXPECT_THAT(text, HasSubstr(from));
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

/// A map with a glowing ceiling, a coloured light and two models, and what it builds into when all is clean.
class OrdinaryFiles : public Program {
protected:
    void SetUp() override {
        game.add("models/A.OBJ", "usemtl textures/test/white\nv 0.5 0 0\nv 32.25 0 0\nv 0 16.75 -32\nf 1 2 3\n");
        game.add("models/b.ase",
                 "*3DSMAX_ASCIIEXPORT 200\n*GEOMOBJECT {\n*MESH {\n*MESH_NUMVERTEX 3\n*MESH_NUMFACES 1\n"
                 "*MESH_VERTEX_LIST {\n*MESH_VERTEX 0 0.5 0 0\n*MESH_VERTEX 1 32.25 0 0\n"
                 "*MESH_VERTEX 2 0 16.75 8\n}\n*MESH_FACE_LIST {\n*MESH_FACE 0: A: 0 B: 1 C: 2\n}\n}\n}\n");
        clean = built(map, script);
        ASSERT_THAT(clean.at("a.bsp"), HasSubstr("textures/test/white")) << "the model is there";
    }

    Tree
    built(const std::string& mapText, const std::string& scriptText, const std::function<void()>& prepare = [] {}) {
        game.add("maps/a.map", mapText);
        game.add("scripts/a.shader", scriptText);
        last = run("build maps/a.map --quality draft -o out", prepare);
        EXPECT_EQ(last.status, 0) << last.err;
        EXPECT_THAT(last.err, testing::Not(HasSubstr("is left out")));
        return tree("out");
    }

    /// All that is drawn, which leaves out how keys are spelled and on which lines things stand.
    testing::AssertionResult looksClean(const Tree& files) {
        const Level one = decodeBsp(files.at("a.bsp"), "", game.diagnostics);
        const Level other = decodeBsp(clean.at("a.bsp"), "", game.diagnostics);
        return testing::AssertionResult(one.lightmaps == other.lightmaps && one.grid == other.grid &&
                                        one.shaders == other.shaders && files.at("a.bin") == clean.at("a.bin"));
    }

    const std::string map = world(room({.ceiling = "test/glow"}), {{"message", "cafe"}, {"_ambient", "2.5"}}) +
                            playerStart() + light({0.5, 0, 192}, 300, {{"_color", "1 0.5 0.25"}}) +
                            entity("misc_model", {{"model", "models/a.obj"}, {"origin", "64 0 32.5"}}) +
                            entity("misc_model", {{"model", "models/b.ase"}, {"origin", "-64 0 32.5"}});
    const std::string script =
        "textures/test/glow\n{\nqer_editorimage textures/test/white.png\n"
        "q3map_surfacelight 100.5\nq3map_lightrgb 0.5 1 0.25\n{\nmap textures/test/white.png\n}\n}\n";
    Tree clean;
    Ending last;
};

TEST_F(OrdinaryFiles, LineEndsMarksAndExponentsChangeNoByte) {
    const auto saved = [](const std::string& text, const std::string& lineEnd) {
        return "\xEF\xBB\xBF" + replaced(text, "\n", lineEnd) + "\x1A";
    };
    EXPECT_TRUE(built(saved(map, "\r\n"), saved(script, "\r\n")) == clean);
    EXPECT_TRUE(built(saved(map, "\r"), saved(script, "\r")) == clean);
    EXPECT_TRUE(built(replaced(map, "0.5 0.5", "5e-1 +0.05E+001"), replaced(script, "100.5", "1.005E2")) == clean);
    EXPECT_FALSE(looksClean(built(map, replaced(script, "100.5", "100")))) << "a misread number would show";
}

TEST_F(OrdinaryFiles, CommentsAndBackslashesChangeNoByte) {
    const auto typed = [](const std::string& text) {
        return replaced(replaced(text, "test/", "test\\"), "\n", "// caf\xE9 { \" \n");
    };
    EXPECT_TRUE(built(replaced(typed(map), ") ", ")/* ( */ "), replaced(typed(script), " 1", " /* } */1")) == clean);
}

TEST_F(OrdinaryFiles, CaseChangesNothingThatIsDrawn) {
    const auto shouted = [](std::string text) {
        for (char& c : text)
            c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
        return text;
    };
    // A shader's own spelling goes into the BSP.
    EXPECT_TRUE(looksClean(built(shouted(map), replaced(shouted(script), "TEXTURES/TEST/GLOW", "textures/test/glow"))));
}

TEST_F(OrdinaryFiles, TextKeepsItsBytesInTheBspAndAnotherEncodingIsNamed) {
    for (const std::string word : {"caf\xE9", "caf\xC3\xA9"}) {
        const bool utf8 = word.size() == 5;
        const Tree files = built(replaced(map, "cafe", word), script);
        EXPECT_TRUE(looksClean(files));
        EXPECT_THAT(files.at("a.bsp"), HasSubstr('"' + word + '"'));
        EXPECT_THAT(files.at("a.gltf"), HasSubstr(utf8 ? word : "caf\uFFFD"));
        EXPECT_EQ(last.err.find("is not UTF-8") == std::string::npos, utf8) << last.err;
    }
}

TEST_F(OrdinaryFiles, PathsMayHoldSpacesAndAnyScript) {
    game.add("моя игра/maps/地図 1%.map", litRoom({.floor = "\"стена/a b\""}));
    game.add("моя игра/Textures/стена/A B.PNG", encodePng(Image(8, 8, Rgba8{255})));
    const Ending ending = run("build моя~игра/maps/地図~1%.map --quality draft -o caf\xE9~é");
    ASSERT_EQ(ending.status, 0) << ending.err;
    EXPECT_THAT(ending.err, testing::Not(HasSubstr("стена")));
    const Tree files = tree("caf\xE9 é");
    EXPECT_TRUE(files.contains("地図 1%_textures/стена_a b.png"));
    EXPECT_THAT(files.at("地図 1%.gltf"), HasSubstr("%201%25.bin"));
}

TEST_F(OrdinaryFiles, OneBadScriptCostsOneWarning) {
    for (const std::string& bad : {std::string("textures/x\n{\n{\nmap a\n"), std::string("\xFF\xFEt\0{\0", 6)}) {
        game.add("scripts/0bad.shader", bad);
        EXPECT_TRUE(built(map, script) == clean);
        EXPECT_THAT(last.err, testing::ContainsRegex("warning: [^\n]*0bad.shader"));
        EXPECT_EQ(last.err.find("0bad"), last.err.rfind("0bad"));
    }
}

TEST_F(OrdinaryFiles, ADecimalCommaInAFileIsNamed) {
    built(replaced(map, "1 0.5 0.25", "1 0,5 0,25"), replaced(script, "100.5", "100,5"));
    EXPECT_THAT(last.err, HasSubstr("\"_color\" is \"1 0,5 0,25\", and is read only up to the comma"));
    EXPECT_THAT(last.err, HasSubstr("q3map_surfacelight has a comma in a number"));
    game.add("maps/a.map", replaced(map, "0.5 0.5", "0,5 0,5"));
    expectError("bsp maps/a.map", "a number with a decimal point");
}

// Turkish has a decimal comma, and also no "i" as the lower case of "I".
TEST_F(OrdinaryFiles, TheLocaleChangesNoByte) {
    const std::string folder = pathText(game.folder());
    if (std::system(fmt::format("localedef -i tr_TR -f ISO-8859-9 '{}/tr_test'", folder).c_str()) != 0)
        GTEST_SKIP() << "localedef and its sources are needed; on Debian, install locales";
    setenv("LOCPATH", folder.c_str(), 1);
    EXPECT_TRUE(built(map, script, [] { setenv("LC_ALL", "tr_test", 1); }) == clean);

    const std::locale before = std::locale::global(std::locale("tr_test"));
    EXPECT_STREQ(std::localeconv()->decimal_point, ",");
    const Outcome linked =
        runProgram({"--json", "build", folder + "/maps/a.map", "--quality", "draft", "-o", folder + "/linked"});
    std::locale::global(before);
    unsetenv("LOCPATH");
    EXPECT_THAT(linked.out, testing::ContainsRegex("\"max\": ?\\[\\s*272\\.0,"));
    EXPECT_TRUE(tree("linked") == clean);
}

} // namespace
} // namespace q3kiln::test
