#include "bsp/vis/sight.h"

#include "bsp/vis/rough_flood.h"

#include <algorithm>
#include <mutex>
#include <utility>

namespace q3kiln {
namespace {

/// The results of this many clusters are published together, so that no result depends on the number of threads.
constexpr std::size_t kBatch = 64;
/// One cluster in so many goes first. Their numbers follow the tree, so those between two scouts lie near them.
constexpr int kScoutStep = 32;
/// A smaller level is soon done anyway.
constexpr int kFewestForScouts = 512;
/// A scout is in the open if it sees this share of the level, and takes this many beams to find that out; or if it
/// runs out of beams.
constexpr double kOpenShare = 0.85;
constexpr std::int64_t kOpenBeams = 8000;

/// A Flow is as large as the level, so each thread's is used again.
class FlowPool {
public:
    FlowPool(const Exits& exits, const FrontToBack& order) : exits_(exits), order_(order) {}

    std::int64_t run(int cluster, ConstBitRow possible, std::int64_t mostBeams, BitRow seen) {
        std::unique_lock lock(mutex_);
        if (idle_.empty())
            idle_.push_back(std::make_unique<Flow>(exits_, order_));
        std::unique_ptr<Flow> flow = std::move(idle_.back());
        idle_.pop_back();
        lock.unlock();
        const std::int64_t beams = flow->run(cluster, possible, mostBeams, seen);
        lock.lock();
        idle_.push_back(std::move(flow));
        return beams;
    }

private:
    const Exits& exits_;
    const FrontToBack& order_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Flow>> idle_;
};

class SightFinder {
public:
    SightFinder(const Exits& exits, const FrontToBack& order, std::int64_t mostBeams, Diagnostics& diagnostics,
                Team& team)
        : exits_(exits), team_(team), flows_(exits, order), progress_(diagnostics, "Vis", exits.clusters()),
          beamsEach_(mostBeams / std::max(exits.clusters(), 1)), visible_(exits.clusters()),
          done_(wordsFor(exits.clusters())), inOpen_(exits.clusters()) {}

    Sight find() && {
        for (const bool scouts : {true, false}) {
            std::vector<int> batch;
            for (int cluster = 0; cluster < exits_.clusters(); ++cluster) {
                if (isScout(cluster) == scouts)
                    batch.push_back(cluster);
                if (batch.size() == kBatch || (cluster + 1 == exits_.clusters() && !batch.empty()))
                    flowFrom(std::exchange(batch, {}));
            }
        }
        if (!rough_.empty()) {
            const BitMatrix flooded = roughFlood(exits_, team_);
            for (const int cluster : rough_)
                std::ranges::copy(flooded[cluster], visible_[cluster].begin());
        }
        visible_.keepMutual();
        return {std::move(visible_), static_cast<int>(rough_.size())};
    }

private:
    bool isScout(int cluster) const { return exits_.clusters() >= kFewestForScouts && cluster % kScoutStep == 0; }

    bool liesInOpen(int cluster) const {
        const int before = cluster - cluster % kScoutStep;
        return isScout(before) && inOpen_[before] &&
               (before + kScoutStep >= exits_.clusters() || inOpen_[before + kScoutStep]);
    }

    /// Sight is mutual, so until a cluster is done, its row holds those that are done and see it. It need not look
    /// for the others of them.
    void flowFrom(const std::vector<int>& batch) {
        std::vector<std::int64_t> beams(batch.size(), -1);
        std::vector<std::vector<std::uint64_t>> seen(batch.size());
        const auto flow = [&](std::size_t i) {
            if (liesInOpen(batch[i]))
                return;
            std::vector<std::uint64_t> possible(done_.size());
            std::ranges::transform(done_, visible_[batch[i]], possible.begin(),
                                   [](std::uint64_t done, std::uint64_t sees) { return ~done | sees; });
            seen[i].resize(possible.size());
            beams[i] = flows_.run(batch[i], possible, beamsEach_, seen[i]);
        };
        const auto result = [&](std::size_t i, Archive& archive) { archive(beams[i], seen[i]); };
        team_.share({"vis", batch.size(), flow, result, &progress_});
        team_.broadcast([&](Archive& archive) { archive(beams, seen); });
        for (std::size_t i = 0; i < batch.size(); ++i)
            publish(batch[i], seen[i], beams[i]);
    }

    void publish(int cluster, ConstBitRow seen, std::int64_t beams) {
        int count = 0;
        for (const std::uint64_t word : seen)
            count += std::popcount(word);
        inOpen_[cluster] = beams < 0 || (beams > kOpenBeams && count > kOpenShare * exits_.clusters());
        if (beams < 0)
            return rough_.push_back(cluster);
        forEachBit(seen, [&](int other) {
            if (!hasBit(done_, other))
                setBit(visible_[other], cluster);
        });
        std::ranges::copy(seen, visible_[cluster].begin());
        setBit(done_, cluster);
    }

    const Exits& exits_;
    Team& team_;
    FlowPool flows_;
    Progress progress_;
    std::int64_t beamsEach_;
    BitMatrix visible_;
    std::vector<std::uint64_t> done_; ///< a bit for each cluster whose flow is known
    std::vector<bool> inOpen_;
    std::vector<int> rough_;
};

} // namespace

Sight findSight(const Exits& exits, const FrontToBack& order, std::int64_t mostBeams, Diagnostics& diagnostics,
                Team& team) {
    return SightFinder(exits, order, mostBeams, diagnostics, team).find();
}

} // namespace q3kiln
