#include "apps/ranks/follower.h"

#include "apps/ranks/orders.h"
#include "apps/ranks/remote_files.h"
#include "apps/stopwatch.h"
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
    explicit Follower(Post& post) : post_(post) {}

    void runNextStage() {
        std::pair<Orders, Level> stage = unpackStage(take(Subject::Stage));
        const Orders& orders = stage.first;
        withThreads(orders.threads, [&] {
            Diagnostics unheard; // the leader comes to the same warnings
            const Assets assets(FileSystem(remoteSources(orders.sourcesInFolder, post_), unheard),
                                {.customInfoParms = orders.customInfoParms, .scriptFolder = orders.scriptFolder},
                                unheard);
            if (orders.vis)
                computeVisibility(stage.second, assets, *orders.vis, unheard, *this);
            else
                bakeLight(std::move(stage.second), assets, *orders.light, unheard, *this);
            collect([] {}, [&](Archive& archive) { archive.put(tally_.soFar(post_)); });
        });
    }

    bool leads() const override { return false; }

    void share(const SharedPass& pass) override {
        ++step_;
        const int threads = threadCount();
        std::atomic<std::size_t> items = 0;
        tally_.timeShared([&] { parallelFor(threads, [&](std::size_t) { items += workOnDemand(pass, threads); }); });
        tally_.addItems(pass.task, items);
    }

    void collect(const std::function<void()>& work, const std::function<void(Archive&)>& result) override {
        ++step_;
        tally_.timeShared(work);
        Archive archive;
        result(archive);
        send(Subject::Part, archive);
    }

    void broadcast(const std::function<void(Archive&)>& values) override {
        ++step_;
        Archive archive(take(Subject::Broadcast));
        values(archive);
    }

    void agree(const std::string& /*what*/, const std::function<void(Checksum&)>& facts) override {
        ++step_;
        Checksum sum;
        facts(sum);
        send(Subject::Checksum, Archive().put(sum.value()));
    }

private:
    void send(Subject subject, Archive& archive) {
        post_.send(kLeaderRank, {.subject = subject, .step = step_}, std::move(archive.bytes()));
    }

    std::string take(Subject subject) {
        Letter letter = post_.take([&](const Envelope& envelope) { return envelope.subject == subject; });
        if (letter.envelope.step != step_)
            throw Error("it is out of step with rank 0; use the same build of q3kiln on every machine");
        return std::move(letter.bytes);
    }

    /// One thread's part of a pass. Returns how many items it did.
    std::size_t workOnDemand(const SharedPass& pass, int threads) {
        WorkWanted wanted{.threadsOfRank = threads};
        const auto ask = [&] { return post_.ask(Subject::AskForWork, step_, Archive().put(wanted).bytes()); };
        std::size_t done = 0;
        double secondsEach = kSecondsInRun;
        for (std::optional<std::uint64_t> ticket = ask();;) {
            const auto run = post_.reply(*std::exchange(ticket, std::nullopt)).take<ItemRun>();
            if (run.first == run.end)
                return done;
            const Stopwatch clock;
            Archive results;
            results.put(run);
            for (std::size_t item = run.first; item < run.end; ++item) {
                if (!ticket && static_cast<double>(run.end - item) * secondsEach < kSecondsAhead)
                    ticket = ask();
                pass.work(item);
                pass.result(item, results);
            }
            send(Subject::Results, results);
            const auto items = static_cast<double>(run.end - run.first);
            secondsEach = clock.seconds() / items;
            // A few cheap items say little about the next ones, so runs grow slowly.
            wanted.items = static_cast<std::size_t>(std::clamp(kSecondsInRun / secondsEach, 1.0, 2 * items));
            if (!ticket)
                ticket = ask();
            done += run.end - run.first;
        }
    }

    Post& post_;
    Tally tally_;
    std::uint64_t step_ = 0;
};

} // namespace

void follow(Post& post) {
    std::string reason;
    try {
        for (Follower follower(post);;)
            follower.runNextStage();
    } catch (const std::bad_alloc&) {
        reason = "out of memory; every rank holds the whole level, and a larger sample size needs less";
    } catch (const std::exception& error) {
        reason = error.what();
    }
    // If it was the leader that ended the job, it ignores this.
    post.send(kLeaderRank, {.subject = Subject::Stop}, fmt::format("rank {} on {}: {}", post.rank, post.host, reason));
}

} // namespace q3kiln
