#include "apps/ranks/follower.h"

#include "apps/job/stopwatch.h"
#include "apps/ranks/remote_files.h"
#include "apps/ranks/stage_request.h"
#include "core/parallel.h"
#include "q3kiln/light/light.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

/// A thread asks for about this much work at a time.
constexpr double kSecondsInRun = 0.05;
/// It asks this long before it runs out, so that the reply is there in time.
constexpr double kSecondsAhead = 0.008;

class Follower final : public Team {
public:
    explicit Follower(Communicator& communicator) : communicator_(communicator) {}

    void runNextStage() {
        std::pair<StageRequest, Level> stage = unpackStage(take(MessageTag::Stage));
        const StageRequest& request = stage.first;
        withThreads(request.threads, [&] {
            Diagnostics unheard; // the leader comes to the same warnings
            const Assets assets(FileSystem(remoteSources(request.sourcesInFolder, communicator_), unheard),
                                {.customInfoParms = request.customInfoParms,
                                 .scriptFolder = request.scriptFolder,
                                 .confineModelImporter = true,
                                 .dialect = request.dialect,
                                 .game = request.game},
                                unheard);
            if (request.vis)
                computeVisibility(stage.second, assets, *request.vis, unheard, *this);
            else
                bakeLight(std::move(stage.second), assets, *request.light, unheard, *this);
            collect([] {}, [&](Archive& archive) { archive.put(account_.soFar(communicator_)); });
        });
    }

    bool leads() const override { return false; }

    void share(const SharedPass& pass) override {
        ++step_;
        const int threads = threadCount();
        std::atomic<std::size_t> items = 0;
        account_.timeShared([&] { parallelFor(threads, [&](std::size_t) { items += workOnDemand(pass, threads); }); });
        account_.addItems(pass.task, items);
    }

    void collect(const std::function<void()>& work, const std::function<void(Archive&)>& result) override {
        ++step_;
        account_.timeShared(work);
        Archive archive;
        result(archive);
        send(MessageTag::Part, archive);
    }

    void broadcast(const std::function<void(Archive&)>& values) override {
        ++step_;
        Archive archive(take(MessageTag::Broadcast));
        values(archive);
    }

    void agree(const std::string& /*what*/, const std::function<void(Checksum&)>& facts) override {
        ++step_;
        Checksum sum;
        facts(sum);
        send(MessageTag::Checksum, Archive().put(sum.value()));
    }

private:
    void send(MessageTag tag, Archive& archive) {
        communicator_.send(kLeaderRank, {.tag = tag, .step = step_}, std::move(archive.bytes()));
    }

    std::string take(MessageTag tag) {
        RankMessage message = communicator_.take([&](const Envelope& envelope) { return envelope.tag == tag; });
        if (message.envelope.step != step_)
            throw Error("it is out of step with rank 0; use the same build of q3kiln on every machine");
        return std::move(message.bytes);
    }

    /// One thread's part of a pass. Returns how many items it did.
    std::size_t workOnDemand(const SharedPass& pass, int threads) {
        WorkWanted wanted{.threadsOfRank = threads};
        const auto ask = [&] {
            return communicator_.ask(MessageTag::AskForWork, step_, Archive().put(wanted).bytes());
        };
        std::size_t done = 0;
        double secondsEach = kSecondsInRun;
        for (std::optional<std::uint64_t> requestId = ask();;) {
            const auto run = communicator_.reply(*std::exchange(requestId, std::nullopt)).take<ItemRun>();
            if (run.first == run.end)
                return done;
            const Stopwatch clock;
            Archive results;
            results.put(run);
            for (std::size_t item = run.first; item < run.end; ++item) {
                if (!requestId && static_cast<double>(run.end - item) * secondsEach < kSecondsAhead)
                    requestId = ask();
                pass.work(item);
                pass.result(item, results);
            }
            send(MessageTag::Results, results);
            const auto items = static_cast<double>(run.end - run.first);
            secondsEach = clock.seconds() / items;
            // A few cheap items say little about the next ones, so runs grow slowly.
            wanted.items = static_cast<std::size_t>(std::clamp(kSecondsInRun / secondsEach, 1.0, 2 * items));
            if (!requestId)
                requestId = ask();
            done += run.end - run.first;
        }
    }

    Communicator& communicator_;
    WorkAccount account_;
    std::uint64_t step_ = 0;
};

} // namespace

void follow(Communicator& communicator) {
    std::string reason;
    try {
        for (Follower follower(communicator);;)
            follower.runNextStage();
    } catch (const std::bad_alloc&) {
        reason = "out of memory; every rank holds the whole level, and a larger sample size needs less";
    } catch (const std::exception& error) {
        reason = error.what();
    }
    // If it was the leader that ended the job, it ignores this.
    communicator.send(kLeaderRank, {.tag = MessageTag::Stop},
                      fmt::format("rank {} on {}: {}", communicator.rank, communicator.host, reason));
}

} // namespace q3kiln
