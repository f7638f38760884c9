#include "tests/apps/cli.h"
#include "tests/support/test_map.h"

#include "q3kiln/core/files.h"

#include <gmock/gmock.h>

#include <condition_variable>
#include <csignal>
#include <deque>
#include <future>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Hands what one thread flushes to another.
class Lines : public std::stringbuf {
public:
    /// Empty if none comes.
    std::string next() {
        std::unique_lock lock(mutex_);
        if (!arrived_.wait_for(lock, std::chrono::seconds(60), [&] { return !lines_.empty(); }))
            return "";
        std::string line = std::move(lines_.front());
        lines_.pop_front();
        return line;
    }

private:
    int sync() override {
        const std::scoped_lock lock(mutex_);
        if (!str().empty())
            lines_.push_back(str());
        str("");
        arrived_.notify_all();
        return 0;
    }

    std::mutex mutex_;
    std::condition_variable arrived_;
    std::deque<std::string> lines_;
};

std::string sky(const std::string& directives) {
    return "textures/test/sky\n{\nsurfaceparm sky\nsurfaceparm nolightmap\n" + directives + "\n}\n";
}

/// Runs q3kiln watch on maps/room.map, with its output beside the map.
class Watch : public testing::Test {
protected:
    void TearDown() override {
        if (!status.valid())
            return;
        std::raise(SIGINT);
        EXPECT_EQ(status.get(), 0);
    }

    Words command(const std::string& name) const {
        Words line = words(name + " --json --quiet --quality draft " + flags);
        line.push_back(pathText(game.folder() / "maps/room.map"));
        return line;
    }

    std::string start(const std::string& text) {
        game.add("maps/room.map", text);
        status = std::async(std::launch::async, [&] { return runCommandLine(command("watch"), out, err); });
        return lines.next();
    }

    /// By renaming, as many editors do.
    std::string save(const std::string& text, const std::string& file = "maps/room.map") {
        game.add(file, text);
        return lines.next();
    }

    std::string output(const std::string& name = "room.bsp") const { return readFile(game.folder() / "maps" / name); }

    /// Expects that kind of rebuild, and the very files of a clean build.
    void expectBuilt(const std::string& report, const std::string& rebuild) const {
        EXPECT_THAT(report, HasSubstr(R"("ok":true)"));
        EXPECT_THAT(report, HasSubstr(R"("rebuild":")" + rebuild));
        const std::filesystem::path clean = game.folder() / "clean";
        std::filesystem::remove_all(clean);
        Words line = command("build");
        line.insert(line.end(), {"-o", pathText(clean)});
        ASSERT_EQ(runProgram(line).status, 0);
        for (const auto& file : std::filesystem::recursive_directory_iterator(clean)) {
            if (file.is_regular_file()) {
                EXPECT_TRUE(output(pathText(file.path().lexically_relative(clean))) == readFile(file)) << file;
            }
        }
    }

    Game game;
    std::string flags;
    const std::string shell = world(room()) + playerStart();
    const std::string lamp = light({0, 0, 192});
    Lines lines;
    std::ostream out{&lines};
    std::ostringstream err;
    std::future<int> status;
};

TEST_F(Watch, RelightsForEntitiesAndRewritesOnlyWhatChanged) {
    const std::string door = entity("func_door", {}, box({96, -64, 0}, {128, 64, 64}));
    const std::string first = start(shell + lamp + door);
    expectBuilt(first, "full");
    EXPECT_THAT(first, HasSubstr("room_textures"));

    const std::string lights = light({-100, 0, 100}, 100, {{"_color", "1 0 0"}}) + lamp;
    const std::string relit = save(shell + lights + door);
    expectBuilt(relit, "light");
    EXPECT_THAT(relit, HasSubstr("room_lightmap_1001.png"));
    for (const char* unchanged : {"room_textures", "room.prt", "room.bin"})
        EXPECT_THAT(relit, Not(HasSubstr(unchanged)));

    const std::string dim = world(room(), {{"_ambient", "9"}, {"_bouncescale", "2"}}) + playerStart({9, 9, 32});
    std::filesystem::remove(game.folder() / "maps/room.prt");
    const std::string report = save(dim + lights + door);
    expectBuilt(report, "light");
    EXPECT_THAT(report, HasSubstr(R"("rays":0)"));
}

TEST_F(Watch, RelightsForTheKeysOfTheBake) {
    game.addShader("test/glow", "qer_editorImage textures/test/white\nq3map_surfacelight 100");
    const auto with = [&](const Keys& keys) {
        return world(room({.ceiling = "test/glow"}), keys) + playerStart() + lamp;
    };
    start(with({}));
    const std::string plain = output();
    for (const Keys& keys : {Keys{{"_lightboost", "2"}}, Keys{{"_levelscale", "4"}}, Keys{{"_lightlayers", "all"}},
                             Keys{{"_probes", "1"}}}) {
        expectBuilt(save(with(keys)), "light");
        EXPECT_TRUE(output() != plain) << keys[0].first;
    }
}

TEST_F(Watch, FollowsATranslatedMapAndItsProjectFile) {
    const auto with = [&](const char* origin) {
        return "// Game: bevy_game\n" + shell + entity("light_point", {{"origin", origin}}) +
               entity("torch", {{"origin", origin}}) + entity("wall", {}, box({96, -64, 0}, {128, 64, 64}));
    };
    const std::string first = start(with("0 0 100"));
    expectBuilt(first, "full");
    EXPECT_THAT(first, HasSubstr(R"("dialect":"bevy")"));
    expectBuilt(save(with("0 64 100")), "light");

    const std::string project = "version = 1\n[lights.torch]\nkind = 'point'\n[flags]\nsamplesize = 32\n";
    const std::string fine = output();
    expectBuilt(save(project, "q3kiln.toml"), "full");
    EXPECT_TRUE(output() != fine);
    expectBuilt(save(with("64 64 100")), "light");
    EXPECT_THAT(save(project + "wrong = 1\n", "q3kiln.toml"), HasSubstr(R"("line":6)"));
    expectBuilt(save(project, "q3kiln.toml"), "full");
}

TEST_F(Watch, BuildsAfreshForWhatShapesTheLevel) {
    flags = "--flares";
    start(shell + lamp);
    expectBuilt(save(shell + light({0, 0, 192}, 300, {{"_flare", "1"}})), "full");
    expectBuilt(save(world(room(), {{"_lightmapscale", "2"}}) + playerStart() + lamp), "full");
    expectBuilt(save(world(room({.max = {256, 256, 240}}), {{"_lightmapscale", "2"}}) + playerStart() + lamp), "full");
}

TEST_F(Watch, KeepsTheLastGoodOutputThroughABrokenMap) {
    start(shell + lamp);
    const std::string good = output();
    EXPECT_THAT(save(shell.substr(0, shell.size() / 2)), HasSubstr(R"("ok":false)"));
    std::filesystem::remove(game.folder() / "maps/room.map");
    EXPECT_THAT(lines.next(), HasSubstr("cannot read the file"));
    EXPECT_TRUE(output() == good);
    expectBuilt(save(shell + lamp + light({50, 0, 50})), "light");
}

TEST_F(Watch, ALightInTheVoidLeaksAndOneInAWallDoesNot) {
    start(shell + lamp);
    const std::string buried = save(shell + lamp + light({0, 0, -8}));
    expectBuilt(buried, "light");
    EXPECT_THAT(buried, HasSubstr("inside a brush"));
    const std::string leaking = save(shell + lamp + light({0, 0, 900}));
    expectBuilt(leaking, "full");
    EXPECT_THAT(leaking, HasSubstr("LEAK"));
    const std::string stillLeaking = save(shell + lamp + light({0, 600, 100}));
    expectBuilt(stillLeaking, "light");
    EXPECT_THAT(stillLeaking, HasSubstr("LEAK"));
    expectBuilt(save(shell + lamp), "full");
    EXPECT_FALSE(std::filesystem::exists(game.folder() / "maps/room.lin"));
}

TEST_F(Watch, FollowsShadersAndTextures) {
    game.add("scripts/sky.shader", sky(""));
    EXPECT_THAT(start(world(room({.floor = "test/new", .ceiling = "test/sky"})) + playerStart() + lamp),
                HasSubstr("textures/test/new"));
    expectBuilt(save(sky("q3map_sun 1 1 1 100 30 60"), "scripts/sky.shader"), "light");
    expectBuilt(save(encodePng({32, 32, Rgba8{255, 0, 0, 255}}), "textures/test/new.png"), "full");
    expectBuilt(save(encodePng({16, 16, Rgba8{0, 255, 0, 255}}), "textures/test/new.png"), "full");
    expectBuilt(save(sky("q3map_surfacelight 100"), "scripts/sky.shader"), "full");
    expectBuilt(save("textures/test/grey\n{\nq3map_bounceScale 0\n}\n", "scripts/more.shader"), "full");
}

TEST_F(Watch, GoesOnWhenAnAssetFolderComesBack) {
    const std::filesystem::path folder = game.add("more/readme.txt", "").parent_path();
    flags = "--assets " + pathText(folder);
    start(shell + lamp);
    std::filesystem::rename(folder, game.folder() / "away");
    EXPECT_THAT(lines.next(), HasSubstr("no such asset folder"));
    std::filesystem::rename(game.folder() / "away", folder);
    expectBuilt(lines.next(), "full");
}

TEST_F(Watch, SettlesOnTheFilesOfACleanBuildInAPause) {
    std::string lights;
    for (int i = 0; i < 30; ++i)
        lights += light({i * 16 - 240, i * i % 400 - 200, 100}, 20);
    flags = "--external-lightmaps --lightmap-size 256";
    start(shell + lights);
    EXPECT_THAT(save(shell + lights + light({-250, -250, 8}, 20)), HasSubstr(R"("rebuild":"light")"));
    expectBuilt(lines.next(), "settle");
}

TEST_F(Watch, RefusesAMapThatIsNotThere) {
    const Outcome outcome = runProgram(command("watch"));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("no such file"));
}

} // namespace
} // namespace q3kiln::test
