#include "tests/apps/cli.h"
#include "tests/support/test_map.h"

#include "apps/cli/console.h"
#include "apps/cli/native/native_form.h"
#include "apps/cli/q3map2/games.h"
#include "apps/cli/q3map2/q3map2_form.h"
#include "q3kiln/core/files.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace q3kiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Invocation parse(const std::string& line) {
    return isQ3map2Form(words(line)) ? parseQ3map2Form(words(line)) : parseNativeForm(words(line));
}

template <class Kind>
Kind request(const std::string& line) {
    return std::get<Kind>(parse(line).requests.at(0));
}

LightOptions lightOptions(const std::string& options) {
    return request<LightRequest>("-light " + options + " x").light;
}

TEST(NativeForm, BuildTakesTheFlagsOfEveryStage) {
    const auto build = request<BuildRequest>(
        "build a.map -o out --samplesize 8 --leak-test --quality final --bounces=2 --dirt-depth 64 --no-grid "
        "--contrast -20 --range overbright --udim 1003 --scale 1 --drop a* --drop b --material-name MMI_{name}");
    EXPECT_EQ(build.map, "a.map");
    EXPECT_EQ(build.output, "out");
    EXPECT_EQ(build.compile.options.sampleSize, 8);
    EXPECT_TRUE(build.compile.leakTest);
    EXPECT_TRUE(build.compile.options.mergeSurfaces);
    EXPECT_EQ(build.light.quality, Quality::Final);
    EXPECT_EQ(build.light.bounces, 2);
    EXPECT_EQ(build.light.dirt.value().depth, 64);
    EXPECT_FALSE(build.light.grid.enabled);
    EXPECT_EQ(build.light.tone.contrast, -20);
    EXPECT_EQ(build.exporting.range, LightRange::Overbright);
    EXPECT_EQ(build.exporting.udimTile, 1003);
    EXPECT_EQ(build.exporting.metresPerUnit, 1);
    EXPECT_THAT(build.exporting.dropTextures, ElementsAre("a*", "b"));
    EXPECT_EQ(build.exporting.materialPattern, "MMI_{name}");
}

TEST(NativeForm, FlagsStandAnywhereAndNeverSwallowTheFile) {
    const Invocation invocation = parse("--assets a --json export --assets b --quiet --drop [x,y] x.bsp --threads 3");
    EXPECT_THAT(invocation.common.assets.folders, ElementsAre("a", "b"));
    EXPECT_TRUE(invocation.common.json && invocation.common.quiet);
    EXPECT_EQ(invocation.common.threads, 3);
    const auto& exporting = std::get<ExportRequest>(invocation.requests.at(0));
    EXPECT_EQ(exporting.bsp, "x.bsp");
    EXPECT_THAT(exporting.exporting.dropTextures, ElementsAre("[x,y]"));
    EXPECT_FALSE(request<LightRequest>("light --no-grid --no-grid x.bsp").light.grid.enabled);
}

TEST(NativeForm, ACameraTakesNegativeNumbers) {
    const auto render = request<RenderRequest>("render --camera -1 2 -3.5 -90 10 x.bsp --size 64 32 -o x.png").render;
    EXPECT_EQ(render.camera.value().position, Vec3(-1, 2, -3.5));
    EXPECT_EQ(render.camera->yaw, -90);
    EXPECT_EQ(render.camera->pitch, 10);
    EXPECT_EQ(render.width, 64);
    EXPECT_EQ(render.height, 32);
}

TEST(Usage, EachMistakeIsOneLineThatNamesItsCause) {
    const std::pair<const char*, const char*> mistakes[] = {
        {"", "no command"},
        {"bake x.map", "\"bake\" is not a command"},
        {"bsp", "MAP"},
        {"bsp x.map y.map", "y.map"},
        {"bsp x.map --bounces 2", "--bounces"},
        {"light x.bsp --bounces", "--bounces"},
        {"light x.bsp --bounces 1.5", "whole number"},
        {"light x.bsp --samplesize 0", "--samplesize needs a number from"},
        {"light x.bsp --gamma nan", "--gamma needs a number"},
        {"light x.bsp --quality best", "draft|normal|final|reference"},
        {"render x.bsp", "--output"},
        {"render x.bsp -o x.png --camera 1 2 3", "--camera"},
        {"bsp x.map -o x.map", "must end in .bsp"},
        {"build x.map --material-name M_{nam}", "material pattern"},
        {"export x.bsp --max-atlas-size 1000", "power of two"},
        {"-bsp -meta", "needs a file"},
        {"-bsp x.map -threads", "-threads needs a number"},
        {"-threads x.map", "-threads needs a number"},
        {"-light -samples -fast x", "-samples needs a number"},
        {"-fs_game -light x", "-fs_game needs a value"},
        {"-bsp -light x", "cannot be given together"},
        {"-repack x.bsp", "-repack is not supported"},
    };
    for (const auto& [line, cause] : mistakes) {
        const Outcome outcome = runProgram(words(line));
        EXPECT_EQ(outcome.status, 2) << line;
        EXPECT_THAT(outcome.err, HasSubstr(cause)) << line;
        EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << line;
        EXPECT_EQ(outcome.out, "") << line;
    }
}

TEST(Usage, HelpGoesToStandardOutput) {
    const std::pair<const char*, const char*> requests[] = {
        {"--help", "render"}, {"light -h", "--bounces"}, {"--version", "q3kiln "}, {"-light -help", "-patchshadows"}};
    for (const auto& [line, text] : requests) {
        const Outcome outcome = runProgram(words(line));
        EXPECT_EQ(outcome.status, 0) << line;
        EXPECT_THAT(outcome.out, HasSubstr(text)) << line;
        EXPECT_EQ(outcome.err, "") << line;
    }
}

TEST(Usage, ACommandsHelpFitsAScreenAndNamesTheWayToTheRest) {
    for (const std::string& command : words("build watch bsp light export view info")) {
        const std::string help = runProgram({command, "--help"}).out;
        EXPECT_LE(std::ranges::count(help, '\n'), 24) << help;
        EXPECT_THAT(help, HasSubstr("--assets DIR"));
        EXPECT_THAT(help, HasSubstr(command + " --help-all lists"));
        EXPECT_THAT(help, testing::Not(HasSubstr("--threads")));
        EXPECT_THAT(runProgram({command, "--help-all"}).out, HasSubstr("--threads"));
    }
}

TEST(Q3map2Form, KeepsQ3map2sDefaults) {
    EXPECT_FALSE(request<BspRequest>("x.map").compile.options.mergeSurfaces);
    const LightOptions light = lightOptions("-samplesize 4");
    EXPECT_EQ(light.bounces, 0);
    EXPECT_EQ(light.supersampling, 1);
    EXPECT_EQ(light.sampleSize, std::nullopt);
    EXPECT_TRUE(light.coarsenLargeFaces);
    EXPECT_FALSE(light.patchShadows || light.grid.bounce || light.dropFaintDirect || light.dirt);
}

TEST(Q3map2Form, TheModeStandsAnywhereAndTheExtensionIsReplaced) {
    const auto bsp = request<BspRequest>("-v -META -bsp -samplesize 12 maps/x.bsp");
    EXPECT_EQ(bsp.map, "maps/x.map");
    EXPECT_TRUE(bsp.compile.options.mergeSurfaces);
    EXPECT_EQ(bsp.compile.options.sampleSize, 12);
    const CompileOptions options = request<BspRequest>("-notjunc -nosubdivide -np 45 x").compile.options;
    EXPECT_FALSE(options.repairTJunctions || options.subdivide);
    EXPECT_EQ(options.shadeAngle, 45);
    EXPECT_EQ(request<BspRequest>("-meta x").map, "x.map");
    EXPECT_EQ(request<BspRequest>("-meta X.MAP").map, "X.MAP");
    EXPECT_EQ(request<LightRequest>("--threads 2 --json -scale 2 -light x.map").bsp, "x.bsp");
    EXPECT_EQ(request<InfoRequest>("-info a.pk3").bsp, "a.pk3");
    EXPECT_EQ(parse("-info a b c").requests.size(), 3U);
}

TEST(Q3map2Form, TranslatesAReleaseLine) {
    const std::string options = "-fast -filter -patchshadows -dark -samples 3 -bounce 8 -bouncegrid -gamma 1.5 "
                                "-dirtdepth 32 -dirty -approx 4 -nostyles -stitch -fastallocate";
    const LightOptions light = lightOptions(options);
    EXPECT_TRUE(light.dropFaintDirect && light.dropFaintBounce && light.dropFaintInGrid);
    EXPECT_TRUE(light.filter && light.patchShadows && light.grid.bounce);
    EXPECT_EQ(light.supersampling, 4);
    EXPECT_EQ(light.bounces, 8);
    EXPECT_EQ(light.tone.gamma, 1.5F);
    EXPECT_EQ(light.dirt.value().depth, 32);
    EXPECT_EQ(light.vertexTolerance, 4);
    EXPECT_FALSE(light.sources.styles);
    EXPECT_THAT(parse("-light " + options + " x").warnings, IsEmpty());
}

TEST(Q3map2Form, OptionsCombineAsInQ3map2) {
    const SourceOptions sources = lightOptions("-scale 2 -point 3 -spot 5 -sky 0.5").sources;
    EXPECT_EQ(sources.pointScale, 6);
    EXPECT_EQ(sources.spotScale, 30);
    EXPECT_EQ(sources.areaScale, 2);
    EXPECT_EQ(sources.skyScale, 1);
    EXPECT_FALSE(lightOptions("-dirtdepth 32").dirt);
    EXPECT_EQ(lightOptions("-dirty -dirtdepth 32").dirt, DirtOptions{.depth = 32});
    EXPECT_EQ(lightOptions("-dirtdepth 32 -dirtdebug").dirt, DirtOptions{.depth = 32});
    EXPECT_THAT(parse("-vis -subdivisions 4 -force x").warnings, IsEmpty());
    EXPECT_THAT(parse("-light -scale -1 x").warnings, ElementsAre("-scale -1 is out of range; using 0"));
    EXPECT_FALSE(lightOptions("-fastbounce").dropFaintDirect);
    EXPECT_EQ(lightOptions("-super 3 -samples 2").supersampling, 3);
    EXPECT_EQ(lightOptions("-deluxemode 1 -deluxe").deluxe, Deluxe::TangentSpace);
    EXPECT_EQ(lightOptions("-deluxemode 1").deluxe, Deluxe::Off);
    EXPECT_EQ(lightOptions("-backsplash 2 -1000").sources.backsplashDistance, 23);
}

TEST(Q3map2Form, WarnsOfWhatItDoesNotDo) {
    const Invocation invocation =
        parse("-light -dirt -novertex -lightmapsize 256 128 -bounce -3 -odd 7 -game doom x.map");
    EXPECT_THAT(invocation.warnings,
                ElementsAre(HasSubstr("-game doom"), HasSubstr("-dirt is not an option"),
                            HasSubstr("-novertex is not supported"), HasSubstr("using 256"),
                            HasSubstr("-bounce -3 is out of range; using 0"), HasSubstr("-odd"), HasSubstr("\"7\"")));
    EXPECT_EQ(std::get<LightRequest>(invocation.requests.at(0)).bsp, "x.bsp");
}

TEST(Q3map2Form, AGameSetsDefaultsThatOptionsOverride) {
    const LightOptions light = lightOptions("-nosRGBtex -game Xonotic");
    EXPECT_TRUE(light.tone.srgb && light.patchShadows && light.sources.srgbColours);
    EXPECT_FALSE(light.sources.srgbTextures);
    EXPECT_EQ(light.deluxe, Deluxe::WorldSpace);
    EXPECT_EQ(request<BspRequest>("-game quakelive x").compile.format, BspFormat::Ibsp47);
    EXPECT_EQ(lightOptions("-game darkplaces").tone.exposure, 200);
    EXPECT_EQ(lightOptions("-game dq -deluxe").deluxe, Deluxe::TangentSpace);
    EXPECT_TRUE(request<BspRequest>("-game ja x").compile.options.flares);
    EXPECT_TRUE(request<BspRequest>("-game unvanquished x").compile.options.keepLights);
}

TEST(Q3map2Form, SearchesModsBeforeTheGameAndHomeBeforeTheInstallation) {
    const Game disk;
    for (const char* folder : {"root/baseq3", "root/mod/maps", "home/baseq3", "home/mod", "extra"})
        disk.add(std::string(folder) + "/file", "");
    const auto at = [&](const char* folder) { return pathText(disk.folder() / folder); };

    const Invocation given = parseQ3map2Form({"-fs_pakpath", at("extra"), "-fs_basepath", at("root"), "-fs_game", "mod",
                                              "-fs_game", "typo", "-fs_homepath", at("home"), "x.map"});
    EXPECT_THAT(given.common.assets.folders,
                ElementsAre(at("home/mod"), at("root/mod"), at("home/baseq3"), at("root/baseq3"), at("extra")));
    EXPECT_THAT(given.warnings, ElementsAre(HasSubstr("typo")));

    const Invocation guessed = parseQ3map2Form({"-fs_homepath", at("none"), "-fs_game", "mod", at("root/mod/maps/x")});
    EXPECT_THAT(guessed.common.assets.folders, ElementsAre(at("root/mod"), at("root/baseq3")));
}

TEST(Manual, HasEveryGame) {
    const std::string text = readFile(Q3KILN_SOURCE_DIR "/docs/q3map2.md");
    for (const GameProfile& game : gameProfiles())
        EXPECT_THAT(text, HasSubstr('`' + std::string(game.name) + '`'));
}

std::string consoleText(bool isTerminal, bool quiet) {
    std::ostringstream stream;
    Console console(stream, isTerminal, quiet);
    console.show({"Tracing", 50, 100, false});
    console.print({Severity::Warning, "bad\x1b[2J\nname", {"a.map", 3}});
    console.print({Severity::Note, "aside", {}});
    console.show({"Tracing", 100, 100, true});
    return stream.str();
}

TEST(Console, DrawsABarOnlyOnATerminal) {
    const std::string warning = "warning: a.map:3: bad [2J name\n";
    const std::string terminal = consoleText(true, false);
    EXPECT_THAT(terminal, HasSubstr("[###############...............]  50%"));
    EXPECT_THAT(terminal, HasSubstr(" \r" + warning + "\rTracing "));
    const std::string log = consoleText(false, false);
    EXPECT_THAT(log, testing::StartsWith(warning + "note: aside\nTracing: "));
    EXPECT_EQ(log.find('\r'), std::string::npos);
    EXPECT_EQ(consoleText(true, true), warning);
}

} // namespace
} // namespace q3kiln::test
