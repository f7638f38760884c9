#include "apps/ranks/leader.h"

#include "apps/job/job.h"
#include "apps/ranks/remote_files.h"
#include "core/parallel.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace q3kiln {
namespace {

/// A thread gets at most this part of its fair share of what is left, so that all end together.
constexpr std::size_t kRunsInFairShare = 4;

Error disagreement(int rank, const std::string& what) {
    return Error(fmt::format("rank {} and rank 0 disagree on {}; use the same build of q3kiln and its libraries, on "
                             "the same kind of processor",
                             rank, what));
}

} // namespace

Leader::Leader(Communicator& communicator)
    : communicator_(communicator), threadsOfRank_(communicator.ranks, 1), server_([this] { serve(); }) {}

Leader::~Leader() {
    sendToAll(MessageTag::Stop, "");
    communicator_.close("");
    server_.join();
}

Visibility Leader::vis(const Level& level, const Assets& assets, const VisOptions& options, Job& job) {
    Visibility visibility;
    lead({.vis = options}, level, assets, job,
         [&] { visibility = computeVisibility(level, assets, options, job.diagnostics, *this); });
    return visibility;
}

Baked Leader::light(Level level, const Assets& assets, const LightOptions& options, Job& job) {
    Baked baked;
    lead({.light = options}, level, assets, job,
         [&] { baked = bakeLight(std::move(level), assets, options, job.diagnostics, *this); });
    return baked;
}

template <class T>
void Leader::lend(const T*& slot, const T& value, const std::function<void()>& work) {
    const auto set = [&](const T* to) {
        const std::scoped_lock lock(mutex_);
        slot = to;
    };
    set(&value);
    try {
        work();
    } catch (...) {
        communicator_.close("an earlier error has ended the job");
        set(nullptr);
        throw;
    }
    set(nullptr);
}

void Leader::lead(StageRequest request, const Level& level, const Assets& assets, Job& job,
                  const std::function<void()>& stage) {
    request.threads = job.threads;
    request.customInfoParms = job.assets.customInfoParms;
    request.scriptFolder = job.assets.scriptFolder;
    request.game = job.assets.game;
    request.dialect = assets.options().dialect;
    for (const auto& root : assets.files().sources())
        request.sourcesInFolder.push_back(root.size());
    lend(files_, assets.files().sources(), [&] {
        if (communicator_.ranks > 1)
            sendToAll(MessageTag::Stage, packStage(request, level));
        stage();
        std::vector<RankWork> ranks(1);
        nextStep();
        takeParts([&](Archive& archive) { ranks.push_back(archive.take<RankWork>()); });
        ranks[kLeaderRank] = account_.soFar(communicator_);
        job.report.ranks = std::move(ranks);
    });
}

void Leader::nextStep() {
    communicator_.throwIfClosed();
    ++step_;
    communicator_.wake();
}

void Leader::sendToAll(MessageTag tag, const std::string& bytes) {
    for (int rank = 1; rank < communicator_.ranks; ++rank)
        communicator_.send(rank, {.tag = tag, .step = step_}, bytes);
}

ItemRun Leader::claim(std::size_t items, std::size_t count) {
    const std::size_t first = nextItem_.fetch_add(items);
    return {std::min(first, count), std::min(first + items, count)};
}

void Leader::finish(const SharedPass& pass, std::size_t items) {
    if (pass.progress != nullptr)
        pass.progress->advance(items);
    if (itemsDone_.fetch_add(items) + items == pass.count)
        communicator_.wake();
}

void Leader::share(const SharedPass& pass) {
    {
        const std::scoped_lock lock(mutex_);
        stepOfPass_ = step_ + 1;
        threadsOfRank_[kLeaderRank] = threadCount();
        nextItem_ = 0;
        itemsDone_ = 0;
    }
    std::atomic<std::size_t> own = 0;
    const auto workWhileAnyIsLeft = [&](std::size_t) {
        for (ItemRun run; run = claim(1, pass.count), run.first < run.end; ++own) {
            communicator_.throwIfClosed();
            pass.work(run.first);
            finish(pass, 1);
        }
    };
    lend(pass_, pass, [&] {
        nextStep();
        account_.timeShared([&] { parallelFor(threadCount(), workWhileAnyIsLeft); });
        communicator_.waitUntil([&] { return itemsDone_ == pass.count; });
    });
    account_.addItems(pass.task, own);
}

void Leader::takeParts(const std::function<void(Archive&)>& result) {
    for (int rank = 1; rank < communicator_.ranks; ++rank) {
        RankMessage message = communicator_.take(
            [&](const Envelope& envelope) { return envelope.tag == MessageTag::Part && envelope.from == rank; });
        if (message.envelope.step != step_)
            throw disagreement(rank, "the steps of the work");
        Archive archive(std::move(message.bytes));
        result(archive);
    }
}

void Leader::collect(const std::function<void()>& work, const std::function<void(Archive&)>& result) {
    nextStep();
    account_.timeShared(work);
    takeParts(result);
}

void Leader::broadcast(const std::function<void(Archive&)>& values) {
    nextStep();
    if (communicator_.ranks == 1)
        return;
    Archive archive;
    values(archive);
    sendToAll(MessageTag::Broadcast, archive.bytes());
}

/// Waits for nobody. A rank's checksum reaches the server before its next request for work does.
void Leader::agree(const std::string& what, const std::function<void(Checksum&)>& facts) {
    if (communicator_.ranks > 1) {
        Checksum sum;
        facts(sum);
        const std::scoped_lock lock(mutex_);
        checksumAtStep_[step_ + 1] = {what, sum.value()};
    }
    nextStep();
}

void Leader::serve() {
    // A rank that is ahead waits for the leader to reach its step.
    const auto due = [&](const Envelope& envelope) {
        return envelope.tag != MessageTag::Part && envelope.step <= step_;
    };
    try {
        while (true)
            answer(communicator_.take(due));
    } catch (const std::exception& error) {
        communicator_.close(error.what());
    }
}

void Leader::answer(RankMessage message) {
    const std::scoped_lock lock(mutex_);
    communicator_.throwIfClosed();
    const Envelope envelope = message.envelope;
    const auto reply = [&](std::string bytes) {
        communicator_.send(envelope.from, {.tag = MessageTag::Reply, .requestId = envelope.requestId},
                           std::move(bytes));
    };
    if (envelope.tag == MessageTag::AskForFolder || envelope.tag == MessageTag::AskForFile) {
        reply(answerAboutFiles(std::move(message), *files_));
        return;
    }
    Archive archive(std::move(message.bytes));
    if (envelope.tag == MessageTag::AskForWork) {
        reply(Archive().put(grant(envelope, archive.take<WorkWanted>())).bytes());
    } else if (envelope.tag == MessageTag::Results) {
        const auto run = archive.take<ItemRun>();
        for (std::size_t item = run.first; item < run.end; ++item)
            pass_->result(item, archive);
        finish(*pass_, run.end - run.first);
    } else if (const auto own = checksumAtStep_.find(envelope.step); own == checksumAtStep_.end()) {
        throw disagreement(envelope.from, "the steps of the work");
    } else if (own->second.second != archive.take<std::uint64_t>()) {
        throw disagreement(envelope.from, own->second.first);
    }
}

ItemRun Leader::grant(const Envelope& envelope, const WorkWanted& wanted) {
    threadsOfRank_[envelope.from] = wanted.threadsOfRank;
    if (pass_ == nullptr || envelope.step != stepOfPass_)
        return {};
    const std::size_t left = pass_->count - std::min<std::size_t>(nextItem_, pass_->count);
    const std::size_t threads = std::reduce(threadsOfRank_.begin(), threadsOfRank_.end());
    return claim(std::clamp<std::size_t>(left / (threads * kRunsInFairShare), 1, wanted.items), pass_->count);
}

} // namespace q3kiln
