#include "tests/apps/cli.h"
#include "tests/support/test_map.h"

#include "apps/viewer/server/site.h"
#include "apps/watch/file_watch.h"
#include "q3kiln/core/files.h"
#include "tests/support/test_pack.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;

TEST(FileWatch, ReportsAChangeOnceItHasSettled) {
    const Game game;
    FileWatch watch({game.add("a.map", "1"), game.folder() / "a.lin"});
    EXPECT_FALSE(watch.poll());
    for (const char* growing : {"12", "123"}) {
        game.add("a.map", growing);
        EXPECT_FALSE(watch.poll());
    }
    EXPECT_TRUE(watch.poll());
    EXPECT_FALSE(watch.poll());
}

TEST(FileWatch, NoticesFilesThatAreMadeTouchedOrRemoved) {
    const Game game;
    const std::filesystem::path file = game.folder() / "a.lin";
    FileWatch watch({file});
    const auto settles = [&] { return !watch.poll() && watch.poll(); };
    game.add("a.lin", "");
    EXPECT_TRUE(settles());
    last_write_time(file, last_write_time(file) - std::chrono::hours(1));
    EXPECT_TRUE(settles());
    remove(file);
    EXPECT_TRUE(settles());
}

class Picking : public testing::Test {
protected:
    Picker pickerOf(const std::string& text, bool withMap = true) {
        const Map map = parseMap(text, "test.map", game.diagnostics);
        return {game.compile(text).level, withMap ? std::optional(map) : std::nullopt, game.assets(), 1};
    }

    Game game;
};

TEST_F(Picking, TellsMergedBrushesApart) {
    const std::string text = world(room() + box({0, -64, 0}, {64, 0, 64}, "test/white", true) +
                                   box({0, 0, 0}, {64, 64, 64}, "test/white", true)) +
                             playerStart({-128, 0, 32});
    const Picker picker = pickerOf(text);
    const Pick right = picker.pick({-128, -32, 32}, {1, 0, 0}).value();
    const Pick left = picker.pick({-128, 32, 32}, {1, 0, 0}).value();
    EXPECT_EQ(left.shader, "textures/test/white");
    EXPECT_LT(glm::distance(left.point, Vec3(0, 32, 32)), 0.01);
    EXPECT_EQ(left.triangles, right.triangles);
    EXPECT_EQ(right.where.brush, 6);
    EXPECT_EQ(left.where.brush, 7);
    EXPECT_EQ(right.where.line, 1 + std::ranges::count(text.substr(0, text.find("test/white")), '\n'));
    EXPECT_TRUE(left.exactBrush);
    EXPECT_EQ(pickerOf(text, false).pick({-128, 32, 32}, {1, 0, 0}).value().where.brush, 7);
    EXPECT_EQ(pickerOf(text, false).pick({-128, -32, 32}, {1, 0, 0}).value().where.brush, 6);
}

TEST_F(Picking, NamesAGroupAndAModel) {
    game.add("models/tile.obj", "v -8 0 8\nv 8 0 8\nv 0 0 -8\nf 1 2 3\n");
    const std::string text = world(room()) + playerStart({-128, 0, 32}) +
                             entity("func_group", {}, box({64, 64, 0}, {128, 128, 64}, "test/white")) +
                             entity("misc_model", {{"model", "models/tile.obj"}, {"origin", "0 0 32"}});
    for (const bool withMap : {true, false}) {
        const Picker picker = pickerOf(text, withMap);
        EXPECT_EQ(picker.pick({96, 96, 128}, {0, 0, -1}).value().classname, "func_group");
        EXPECT_EQ(picker.pick({-96, 96, 128}, {0, 0, -1}).value().classname, "worldspawn");
        const Pick model = picker.pick({0, 0, 128}, {0, 0, -1}).value();
        EXPECT_EQ(model.classname, "misc_model");
        EXPECT_EQ(model.model, withMap ? "models/tile.obj" : "");
    }
}

TEST_F(Picking, PassesWhatIsNotDrawnThere) {
    Image grate(128, 128, Rgba8{255});
    for (int y = 0; y < grate.height; ++y)
        std::fill_n(&grate.at(0, y), 64, Rgba8{0});
    game.addTexture("test/grate", grate);
    game.addShader("test/grate", "surfaceparm trans\n{\nmap textures/test/grate\nalphaFunc GE128\n}");
    game.addShader("test/water", "surfaceparm water\nsurfaceparm trans\n{\nmap textures/test/grey\nblendFunc add\n}");
    const Picker picker = pickerOf(world(room() + box({0, 0, 32}, {64, 64, 33}, "test/grate", true) +
                                         box({-64, -64, 0}, {0, 0, 32}, "test/water")) +
                                   playerStart({-128, 0, 32}));
    const auto shaderAt = [&](float x, float y, Picker::Drawn drawn) {
        return picker.pick({x, y, 128}, {0, 0, -1}, drawn).value().shader;
    };
    EXPECT_EQ(shaderAt(-32, -32, Picker::Drawn::All), "textures/test/water");
    EXPECT_EQ(shaderAt(-32, -32, Picker::Drawn::Opaque), "textures/test/grey");
    EXPECT_EQ(shaderAt(16, 32, Picker::Drawn::All), "textures/test/grey");
    EXPECT_EQ(shaderAt(48, 32, Picker::Drawn::All), "textures/test/grate");
    EXPECT_EQ(shaderAt(48, 32, Picker::Drawn::Opaque), "textures/test/grate");
}

TEST_F(Picking, PassesBackFacesAndTriggersAndFindsADoorAtItsOrigin) {
    const Picker picker = pickerOf(
        world(room()) + playerStart({-128, 0, 32}) + entity("trigger_once", {}, box({-64, -64, 0}, {-32, 64, 64})) +
        entity("func_door", {}, box({96, -64, 0}, {128, 64, 64}) + box({104, -8, 8}, {120, 8, 24}, "common/origin")));
    const Pick pick = picker.pick({-1000, 10, 32}, {1, 0, 0}).value();
    EXPECT_EQ(pick.classname, "func_door");
    EXPECT_EQ(pick.where.entity, 3);
    EXPECT_NEAR(pick.point.x, 96, 0.01);
    EXPECT_FALSE(picker.pick({-1000, 0, 32}, {-1, 0, 0}));
}

class ViewerSite : public testing::Test {
protected:
    void publishRoom() {
        ViewRequest request{.input = game.add("maps/room.map", world(room()) + playerStart())};
        request.light.quality = Quality::Draft;
        Job job;
        const auto snapshot = std::make_shared<const Snapshot>(SnapshotMaker(request).make(job));
        site.publish(job.report, snapshot);
    }
    SiteReply get(const std::string& path, const std::string& ray = "") const {
        return site.answer({.host = "127.0.0.1:8000", .path = path, .ray = ray});
    }

    static constexpr EmbeddedFile kPage[] = {{"index.html", "<p>"}, {"viewer.js", ";"}};
    Game game;
    Site site{kPage, "caf\xe9.map"};
};

TEST_F(ViewerSite, AnswersOnlyToLoopbackNames) {
    for (const char* host : {"127.0.0.1:8000", "127.0.0.1", "localhost:9", "LocalHost"})
        EXPECT_EQ(site.answer({.host = host, .path = "/"}).status, 200) << host;
    for (const char* host : {"", "other.test", "localhost.other.test", "127.0.0.1.other.test:8000",
                             "localhost:80@other.test", "other.test:localhost"})
        EXPECT_EQ(site.answer({.host = host, .path = "/"}).status, 403) << host;
    EXPECT_EQ(site.answer({.method = "POST", .host = "localhost", .path = "/"}).status, 405);
}

TEST_F(ViewerSite, ServesOnlyWhatItHolds) {
    EXPECT_EQ(*get("/").body, "<p>");
    EXPECT_THAT(get("/viewer.js").type, HasSubstr("javascript"));
    EXPECT_THAT(*get("/status").body, HasSubstr("caf\xef\xbf\xbd.map"));
    for (const char* path : {"/level.glb", "/pick", "/leak", "/report"})
        EXPECT_EQ(get(path).status, 404) << path;
    publishRoom();
    for (const std::string& path :
         Words{"", "/room.map", "/../maps/room.map", pathText(game.folder() / "maps/room.map")})
        EXPECT_EQ(get(path).status, 404) << path;
}

TEST_F(ViewerSite, KeepsTheLastGoodLevelAfterAFailure) {
    publishRoom();
    const SiteReply level = get("/level.glb");
    const std::string status = *get("/status").body;
    EXPECT_TRUE(level.body->starts_with("glTF"));
    site.showProgress({.task = "Reading"});
    EXPECT_THAT(*get("/status").body, HasSubstr("Reading"));
    site.publish({.failure = Failure{.text = "cut short"}}, nullptr);
    EXPECT_EQ(get("/level.glb").body, level.body);
    EXPECT_THAT(*get("/report").body, HasSubstr("cut short"));
    EXPECT_NE(*get("/status").body, status);
    EXPECT_TRUE(get("/status").body->ends_with(status.substr(status.find("\"level\""))));
}

TEST_F(ViewerSite, RefusesARayThatIsNotOne) {
    publishRoom();
    EXPECT_THAT(*get("/pick", "0 0 32 0 0 -1").body, HasSubstr("textures/test/grey"));
    EXPECT_EQ(*get("/pick", "0 0 999 0 0 1").body, "null");
    for (const char* ray : {"", "1 2 3", "0 0 0 0 0 0", "0 0 nan 1 0 0", "1e300 0 0 1 0 0", "0 0 0 1 0 0 0"})
        EXPECT_EQ(get("/pick", ray).status, 400) << ray;
}

TEST(View, WatchesThePackOrTheBspAndItsLeakFile) {
    using testing::ElementsAre;
    EXPECT_THAT(snapshotSources({.input = "a.pk3:maps/b.bsp"}), ElementsAre("a.pk3"));
    EXPECT_THAT(snapshotSources({.input = "b.bsp"}), ElementsAre("b.bsp", "b.lin"));
    EXPECT_THAT(snapshotSources({.input = "b.MAP"}), ElementsAre("b.MAP"));
}

TEST(View, ShowsAMapThatLiesInAPack) {
    const Game game;
    const auto pack = game.add("a.pk3", pk3({{"sources/maps/x.map", world(room()) + playerStart()}}));
    ViewRequest request{.input = pathFromText(pathText(pack) + ":sources/maps/x.map")};
    request.light.quality = Quality::Draft;
    Job job;
    SnapshotMaker(request).make(job);
    EXPECT_THAT(reportJson(job.report), HasSubstr(R"("name":"x")"));
}

TEST(View, EndsAtOnceOnAMistypedName) {
    const Game game;
    const std::string missing = pathText(game.folder() / "missing");
    const Outcome noFile = runProgram({"view", missing + ".map", "--no-open"});
    EXPECT_EQ(noFile.status, 1);
    EXPECT_THAT(noFile.err, HasSubstr("no such file"));
    const Outcome noAssets = runProgram({"view", pathText(game.add("a.map", "")), "--no-open", "--assets", missing});
    EXPECT_THAT(noAssets.err, HasSubstr("no such asset folder"));
    EXPECT_EQ(runProgram({"view", missing, "--no-open", "--port", "65536"}).status, 2);
}

} // namespace
} // namespace q3kiln::test
