#include "tests/apps/busy_map.h"
#include "tests/support/error_text.h"

#include "apps/job/job.h"
#include "apps/ranks/follower.h"
#include "apps/ranks/leader.h"
#include "core/parallel.h"
#include "light/settings/light_settings.h"
#include "q3kiln/core/files.h"

#include <gmock/gmock.h>

#include <condition_variable>
#include <deque>
#include <mutex>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;

/// Three ranks as threads of this process, with no MPI.
class Ranks : public testing::Test {
protected:
    Ranks() {
        addBusyMap(game);
        level = game.compile(readFile(game.folder() / "maps/busy.map")).level;
        for (int rank = 0; rank < 3; ++rank)
            communicators_.emplace_back(rank, 3, "here",
                                        [this](int to, std::string packet) { carry(to, std::move(packet)); });
        for (int rank = 1; rank < 3; ++rank)
            followers_.emplace_back([this, rank] { follow(communicators_[rank]); });
        leader.emplace(communicators_[0]);
        job.diagnostics.onProgress = [this](const ProgressReport& progress) { holdBackLeader(progress); };
    }

    Baked lightTogether(const LightOptions& options) {
        Baked baked;
        withThreads(1, [&] { baked = leader->light(level, game.assets(), options, job); });
        return baked;
    }

    void expectSameLight(const LightOptions& options) {
        const Baked alone = bakeLight(level, game.assets(), options, game.diagnostics);
        const Baked together = lightTogether(options);
        EXPECT_TRUE(together.level == alone.level);
        EXPECT_EQ(together.counts.rays, alone.counts.rays);
    }

    std::size_t doneByFollowers(const std::string& task) const {
        std::size_t sum = 0;
        for (std::size_t rank = 1; rank < job.report.ranks.size(); ++rank)
            for (const auto& [name, items] : job.report.ranks[rank].items)
                sum += name == task ? items : 0;
        return sum;
    }

private:
    void carry(int to, std::string packet) {
        const MessageTag tag = Archive(packet.substr(packet.size() - sizeof(Envelope))).take<Envelope>().tag;
        if (tamper)
            tamper(to, tag, packet);
        if (tag == MessageTag::Results || tag == MessageTag::Stop) {
            const std::scoped_lock lock(mutex_);
            heard_ = true;
            news_.notify_all();
        }
        communicators_[to].deliver(std::move(packet));
    }

    /// The level is so small that the leader would be done before the others start.
    void holdBackLeader(const ProgressReport& progress) {
        static const std::set<std::string> kShared{"Vis",          "direct light", "sky and faint light",
                                                   "surroundings", "paths",        "lightgrid",
                                                   "occlusion",    "shadow maps",  "probes"};
        if (tamper || !kShared.contains(progress.task) || std::this_thread::get_id() != testThread_)
            return;
        std::unique_lock lock(mutex_);
        if (progress.done == 0)
            heard_ = false;
        else if (progress.done < progress.total && !progress.finished)
            news_.wait(lock, [this] { return heard_; });
    }

    std::thread::id testThread_ = std::this_thread::get_id();
    std::mutex mutex_;
    std::condition_variable news_;
    bool heard_ = false;

protected:
    Game game;
    Level level;
    Job job{.threads = 1};
    std::function<void(int to, MessageTag, std::string& packet)> tamper;

private:
    std::deque<Communicator> communicators_;
    std::vector<std::jthread> followers_;

protected:
    std::optional<Leader> leader;
};

TEST_F(Ranks, GiveTheSameVisAndThenTheSameLight) {
    withThreads(1, [&] { level.visibility = leader->vis(level, game.assets(), {}, job); });
    EXPECT_GT(level.visibility.clusters, 4);
    EXPECT_TRUE(level.visibility == computeVisibility(level, game.assets(), {}, game.diagnostics));
    expectSameLight({.quality = Quality::Draft});
    for (const char* task : {"vis", "direct light", "sky and faint light", "surroundings", "lightgrid"})
        EXPECT_GT(doneByFollowers(task), 0) << task;
}

TEST_F(Ranks, GiveTheSameDirtFloodLightAndDirections) {
    expectSameLight(
        {.quality = Quality::Draft, .dirt = DirtOptions{}, .floodLight = true, .deluxe = Deluxe::WorldSpace});
}

TEST_F(Ranks, GiveTheSameLightWithAnArtistsControls) {
    for (const auto& [key, value] : Keys{{"_sourceradius", "16"},
                                         {"_sourceangle", "5"},
                                         {"_environment", "20"},
                                         {"_diffuseboost", "2"},
                                         {"_dirt", "1"},
                                         {"_dirtdirect", "0.5"},
                                         {"_dirtgrid", "1"}})
        level.entities[0].set(key, value);
    level.source->lights[0].keys.set("_indirectscale", "3");
    level.source->importance = {{{{1, 0, 0}, 0}}};
    expectSameLight({.quality = Quality::Draft});
}

TEST_F(Ranks, GiveTheSameLayersAndProbes) {
    LightOptions options{.quality = Quality::Draft, .floodLight = true, .layers = {.probes = true}};
    enableLayers("all", options.layers);
    level.source->lights[0].keys.set("_shadowmap", "1");
    expectSameLight(options);
    for (const char* task : {"occlusion", "shadow maps", "probes"})
        EXPECT_GT(doneByFollowers(task), 0) << task;
}

TEST_F(Ranks, GiveTheSamePaths) {
    expectSameLight({.quality = Quality::Reference,
                     .sampleSize = 256,
                     .bounces = 1,
                     .deluxe = Deluxe::WorldSpace,
                     .sources = {.styles = false},
                     .grid = {.enabled = false},
                     .layers = {.indirect = true}});
    EXPECT_GT(doneByFollowers("paths"), 0);
}

TEST_F(Ranks, GiveTheSameOcclusion) {
    expectSameLight({.quality = Quality::Draft, .debug = DebugLight::Occlusion});
}

TEST_F(Ranks, AllTheirTimeReachesTheLeader) {
    const LightOptions options{.quality = Quality::Draft, .timed = true};
    const std::vector<double> alone = bakeLight(level, game.assets(), options, game.diagnostics).times.givenSurfaces;
    const std::vector<double> together = lightTogether(options).times.givenSurfaces;
    EXPECT_GT(doneByFollowers("surroundings"), 0);
    for (std::size_t surface = 0; surface < alone.size(); ++surface)
        EXPECT_EQ(together.at(surface) > 0, alone[surface] > 0) << surface;
}

TEST_F(Ranks, AnotherVersionIsNamed) {
    tamper = [](int to, MessageTag tag, std::string& packet) {
        if (to == 2 && tag == MessageTag::Stage)
            packet[sizeof(std::uint64_t)] = '9';
    };
    EXPECT_THAT(errorText([&] { lightTogether({}); }), HasSubstr("rank 2 on here: it runs q3kiln 0"));
}

TEST_F(Ranks, ARankThatSeesOtherLightsEndsTheStage) {
    tamper = [](int to, MessageTag tag, std::string& packet) {
        if (to == 1 && tag == MessageTag::Stage)
            packet.replace(packet.find("-200 0 128"), 4, "-210");
    };
    EXPECT_THAT(errorText([&] { lightTogether({}); }), HasSubstr("rank 1 and rank 0 disagree on the lights"));
}

} // namespace
} // namespace q3kiln::test
