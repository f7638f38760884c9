#include "tests/apps/cli.h"
#include "tests/support/test_map.h"

#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/core/files.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <set>

namespace q3kiln::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

/// A lit room of 512 x 512 x 256, with a vertex-lit block of 64 in a group in a layer.
struct CostCommands : testing::Test {
    CostCommands() {
        game.addShader("test/plain", "surfaceparm pointlight");
        const std::string layer =
            entity("func_group", {{"_tb_type", "_tb_layer"}, {"_tb_name", "Ground"}, {"_tb_id", "1"}});
        const std::string group = entity(
            "func_group", {{"_tb_type", "_tb_group"}, {"_tb_name", "Block"}, {"_tb_id", "2"}, {"_tb_layer", "1"}},
            box({64, 64, 64}, {128, 128, 128}, "test/plain", true));
        const auto map = game.add("maps/room.map", world(room()) + layer + group + playerStart() + light({0, 0, 192}));
        succeed({"build", pathText(map), "--bounces", "0", "--no-merge", "--chart-padding", "1"});
    }

    static Json succeed(Words arguments) {
        arguments.emplace_back("--json");
        const Outcome outcome = runProgram(arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return Json::parse(outcome.out);
    }
    static Json surfaceWith(const Json& costs, const Json& min, const Json& max) {
        for (const Json& surface : costs["surfaces"])
            if (surface["min"] == min && surface["max"] == max)
                return surface;
        return nullptr;
    }
    static Json floorOf(const Json& costs) { return surfaceWith(costs, {-256, -256, 0}, {256, 256, 0}); }
    Level level(const std::string& file) { return decodeBsp(readFile(pathFromText(file)), file, game.diagnostics); }

    Game game;
    std::string bsp = pathText(game.folder() / "maps/room.bsp");
    std::string other = pathText(game.folder() / "maps/other.bsp");
    std::string page = pathText(game.folder() / "costs.html");
};

TEST_F(CostCommands, APieceOfAMergedFaceNamesABrushThatHoldsIt) {
    // Four slabs merge into one floor, which is then cut because it outgrows a page.
    std::string slabs;
    for (int i = 0; i < 4; ++i)
        slabs += box({256.0 * i, 0, -16}, {256.0 * i + 256, 64, 0});
    const auto map = game.add("maps/slabs.map", world(slabs) + light({512, 32, 64}));
    const Json costs =
        succeed({"build", pathText(map), "--samplesize", "2", "--bounces", "0", "--report", page})["costs"];
    std::set<int> named;
    for (const Json& surface : costs["surfaces"]) {
        const int brush = surface["brush"];
        EXPECT_LT(surface["min"][0], 256 * brush + 256.5) << surface;
        EXPECT_GT(surface["max"][0], 256 * brush - 0.5) << surface;
        named.insert(brush);
    }
    EXPECT_GE(named.size(), 3U);
}

TEST_F(CostCommands, InfoGivesEachSurfacesTexelsMemoryAndPlace) {
    const Json costs = succeed({"info", bsp})["costs"];
    EXPECT_EQ(costs["luxels"], 2 * 33 * 33 + 4 * 33 * 17);
    EXPECT_EQ(costs["freeTexels"], 128 * 128 - 2 * 35 * 35 - 4 * 35 * 19);
    EXPECT_EQ(costs["pageBytes"], 128 * 128 * 3);
    EXPECT_EQ(costs["cpuSeconds"], nullptr);

    const Json floor = floorOf(costs);
    EXPECT_EQ(floor["luxels"], 33 * 33);
    EXPECT_EQ(floor["unusedTexels"], 35 * 35 - 33 * 33);
    EXPECT_EQ(floor["lightmappedBytes"], 35 * 35 * 3 + 4 * 8);
    EXPECT_EQ(floor["vertexLitBytes"], 4 * 4);
    EXPECT_EQ(floor["entity"], 0);

    const Json top = surfaceWith(costs, {64, 64, 128}, {128, 128, 128});
    EXPECT_EQ(top["shader"], "textures/test/plain");
    EXPECT_EQ(top["lightmapped"], false);
    EXPECT_EQ(top["lightmappedBytes"], nullptr);
    EXPECT_EQ(top["entity"], 2);
    EXPECT_EQ(top["brush"], 0);
    EXPECT_EQ(top["layer"], "Ground");
    EXPECT_EQ(top["group"], "Block");

    const std::string text = runProgram({"info", bsp, "--top", "2"}).out;
    EXPECT_THAT(text, HasSubstr("1089     136          3707           16  textures/test/grey at (0 0 0), entity 0"));
    EXPECT_THAT(text, testing::Not(HasSubstr(" 561 ")));
}

TEST_F(CostCommands, ChartsArePaddedOnlyForOtherEngines) {
    const std::string map = pathText(game.folder() / "maps/room.map");
    const auto covered = [&](const char* engine) {
        Words command{"build", map, "--debug", "charts"};
        if (engine != nullptr)
            command.insert(command.end(), {"--engine", engine});
        return succeed(command)["counts"]["coveredTexels"];
    };
    EXPECT_EQ(covered(nullptr), 2 * 33 * 33 + 4 * 33 * 17);
    EXPECT_EQ(covered("godot"), 2 * 35 * 35 + 4 * 35 * 19);
}

TEST_F(CostCommands, AVertexLitSurfacesLightmapIsEstimated) {
    succeed({"light", bsp, "--bounces", "0", "--no-lightmaps"});
    const Json floor = floorOf(succeed({"info", bsp})["costs"]);
    EXPECT_EQ(floor["lightmapped"], false);
    EXPECT_EQ(floor["lightmappedBytes"], 33 * 33 * 3 + 4 * 8);
}

TEST_F(CostCommands, InfoTimesABakeAndLeavesTheBspAlone) {
    const std::string before = readFile(pathFromText(bsp));
    const Json costs = succeed({"info", bsp, "--time", "--quality", "draft"})["costs"];
    double shares = 0;
    for (const Json& surface : costs["surfaces"])
        shares += surface["timeShare"].get<double>();
    EXPECT_GT(floorOf(costs)["timeShare"], 0);
    EXPECT_NEAR(shares * costs["cpuSeconds"]["total"].get<double>(), costs["cpuSeconds"]["surfaces"], 1e-5);
    EXPECT_TRUE(readFile(pathFromText(bsp)) == before);
}

TEST_F(CostCommands, AReportChangesNoByteOfTheBsp) {
    const Json report = succeed({"light", bsp, "-o", other, "--bounces", "0", "--report", page});
    EXPECT_GT(floorOf(report["costs"])["timeShare"], 0);
    EXPECT_THAT(readFile(pathFromText(page)), HasSubstr("data:image/png;base64,iVBORw0KGgo"));
    EXPECT_EQ(succeed({"light", bsp, "--bounces", "0"})["costs"], nullptr);
    EXPECT_TRUE(readFile(pathFromText(bsp)) == readFile(pathFromText(other)));
    EXPECT_EQ(runProgram({"info", bsp, "--report", bsp}).status, 2);
}

TEST_F(CostCommands, PagesThatAScriptDrawsAreSurveyedAndPainted) {
    succeed({"light", bsp, "--bounces", "0", "--lightmap-size", "256"});
    succeed({"light", bsp, "-o", other, "--debug", "errors"});
    for (const std::string& file : {bsp, other}) {
        const Json costs = succeed({"info", file})["costs"];
        EXPECT_EQ(costs["pageBytes"], 256 * 256 * 3);
        EXPECT_EQ(floorOf(costs)["luxels"], 33 * 33);
    }
}

TEST_F(CostCommands, AnotherCompilersChartsAreDiagnosedAsTheyAre) {
    Level foreign = level(bsp);
    foreign.source.reset();
    for (Surface& surface : foreign.surfaces)
        surface.place = {};
    const int floor = floorOf(succeed({"info", bsp})["costs"])["surface"];
    for (Vertex& vertex : foreign.surfaces[floor].vertices)
        vertex.lightmapUv[0].y -= 1;
    game.add("maps/room.bsp", encodeBsp(foreign));
    EXPECT_EQ(floorOf(succeed({"info", bsp})["costs"])["errors"], Json{"outOfRange"});

    EXPECT_THAT(runProgram({"light", bsp, "--debug", "errors"}).err, HasSubstr("add --force"));
    succeed({"light", bsp, "--debug", "errors", "-o", other});
    const Level painted = level(other);
    EXPECT_EQ(painted.surfaces[floor].vertices[0].lightmapUv, foreign.surfaces[floor].vertices[0].lightmapUv);
    EXPECT_EQ(painted.lightmaps.at(painted.surfaces[floor].lightmap[0]).at(0, 0), Rgba8(0, 64, 0, 255));
}

TEST_F(CostCommands, Q3map2sNamesWork) {
    const auto pixels = [&](const char* option) {
        const Outcome outcome = runProgram({"-light", option, bsp});
        EXPECT_THAT(outcome.err, testing::Not(HasSubstr("not supported")));
        return level(bsp).lightmaps.at(0).pixels;
    };
    EXPECT_THAT(pixels("-dirtdebug"), testing::Contains(Rgba8{255}));
    EXPECT_THAT(pixels("-fillpink"), testing::Contains(Rgba8(64, 0, 64, 255)));
}

} // namespace
} // namespace q3kiln::test
