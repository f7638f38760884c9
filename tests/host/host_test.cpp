// The libraries are guests in another program's process.

#include "core/platform/stop_signals.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/bsp/vis/vis.h"
#include "q3kiln/export/export.h"
#include "q3kiln/light/light.h"
#include "tests/support/test_map.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <clocale>
#include <csignal>
#include <locale>
#include <set>
#include <thread>

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

namespace q3kiln::test {
namespace {

using Facts = std::set<std::string>;

/// What belongs to the host, as the calling thread sees it.
Facts processFacts() {
    Facts facts;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    for (int signal = 1; signal < NSIG; ++signal)
        if (struct sigaction action{}; sigaction(signal, nullptr, &action) == 0)
            facts.insert(fmt::format("signal {}: handler {}, flags {}, blocked {}", signal,
                                     reinterpret_cast<void*>(action.sa_handler), action.sa_flags,
                                     sigismember(&blocked, signal)));
    for (int resource = 0; resource < RLIM_NLIMITS; ++resource)
        if (rlimit limit{}; getrlimit(resource, &limit) == 0)
            facts.insert(fmt::format("limit {}: {}, {}", resource, limit.rlim_cur, limit.rlim_max));
    for (char** variable = environ; *variable != nullptr; ++variable)
        facts.insert(fmt::format("variable {}", *variable));
    facts.insert(fmt::format("locales {}, {}", std::setlocale(LC_ALL, nullptr), std::locale().name()));
    facts.insert("folder " + pathText(std::filesystem::current_path()));
    using tbb::global_control;
    facts.insert(fmt::format("threads {}", global_control::active_value(global_control::max_allowed_parallelism)));
    const volatile float denormal = 1e-40F;
    facts.insert(fmt::format("rounding {}, denormals {}", std::fegetround(), denormal * 2 != 0));
    return facts;
}

std::atomic<int> forks = 0;

class Host : public testing::Test {
protected:
    static void SetUpTestSuite() {
        pthread_atfork([] { ++forks; }, nullptr, nullptr);
    }

    /// Takes a map with a model through every stage, and notes what changes meanwhile as well as afterwards.
    Level build(bool confineModelImporter) {
        game.add("models/wedge.obj", "usemtl textures/test/white\nv 0 0 0\nv 32 0 0\nv 0 16 -32\nf 1 2 3\n");
        const std::string text = world(room({{-64, -64, 0}, {64, 64, 128}})) + playerStart() + light({0, 0, 96}) +
                                 entity("misc_model", {{"model", "models/wedge.obj"}, {"origin", "0 0 16"}});
        Diagnostics& diagnostics = game.diagnostics;
        diagnostics.onProgress = [this](auto&&...) {
            if (std::this_thread::get_id() == thread_)
                look();
        };
        const Assets assets({.folders = {game.folder()}, .confineModelImporter = confineModelImporter}, diagnostics);
        Level level = compileMap(parseMap(text, "a.map", diagnostics), assets, {}, diagnostics).level;
        level.visibility = computeVisibility(level, assets, {}, diagnostics);
        level = bakeLight(std::move(level), assets, {.quality = Quality::Draft}, diagnostics).level;
        std::vector<OutputFile> files = exportLevel(level, "a", game.folder() / "a.glb", assets, {}, diagnostics);
        files.push_back({game.folder() / "a.bsp", encodeBsp(level)});
        writeFiles(files);
        look();
        EXPECT_THAT(level.shaders, testing::Contains(testing::Field(&LevelShader::name, "textures/test/white")));
        return level;
    }

    void look() {
        ++looks;
        std::ranges::set_symmetric_difference(before_, processFacts(), std::inserter(changes, changes.end()));
    }

    int forksSoFar() const { return forks - forksBefore_; }

private:
    Facts before_ = processFacts();
    int forksBefore_ = forks;
    std::thread::id thread_ = std::this_thread::get_id();

protected:
    Game game;
    Facts changes;
    int looks = 0;
};

/// Of those that have ended, however they were started.
long childrensPageFaults() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_minflt;
}

TEST_F(Host, AWholeBuildStartsNoProcessAndChangesNothing) {
    const long faults = childrensPageFaults();
    build(false);
    EXPECT_EQ(forksSoFar(), 0);
    EXPECT_EQ(childrensPageFaults(), faults);
    EXPECT_THAT(changes, testing::IsEmpty());
    EXPECT_GT(looks, 3);
}

TEST_F(Host, AskingToConfineTheImporterForksForAModelAndGivesTheSameLevel) {
    const Level confined = build(true);
    EXPECT_EQ(forksSoFar(), 1);
    EXPECT_THAT(changes, testing::IsEmpty());
    EXPECT_TRUE(confined == build(false));
}

TEST_F(Host, SignalsAreTakenByAProgramThatAsks) {
    const auto ask = [this] {
        std::signal(SIGTERM, SIG_DFL);
        stopOnlyBetweenWrites();
        look();
        for (const std::string& change : changes)
            fmt::print(stderr, "{}\n", change);
        _exit(0);
    };
    EXPECT_EXIT(ask(), testing::ExitedWithCode(0), fmt::format("signal {}: handler", SIGTERM));
}

} // namespace
} // namespace q3kiln::test
