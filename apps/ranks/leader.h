#pragma once

#include "apps/job/stage_runner.h"
#include "apps/ranks/stage_request.h"
#include "bsp/assets/file_system.h"

#include <map>
#include <thread>

namespace q3kiln {

/// Rank 0. It runs each stage as a local run does, and has the other ranks, which call follow(), run it too. A thread
/// of its own hands out work and files meanwhile. After a stage has failed, every later one does.
class Leader final : public StageRunner, private Team {
public:
    explicit Leader(Communicator& communicator);
    /// Tells the other ranks to stop.
    ~Leader() override;

    Visibility vis(const Level& level, const Assets& assets, const VisOptions& options, Job& job) override;
    Baked light(Level level, const Assets& assets, const LightOptions& options, Job& job) override;

private:
    void share(const SharedPass& pass) override;
    void collect(const std::function<void()>& work, const std::function<void(Archive&)>& result) override;
    void broadcast(const std::function<void(Archive&)>& values) override;
    void agree(const std::string& what, const std::function<void(Checksum&)>& facts) override;

    void lead(StageRequest request, const Level& level, const Assets& assets, Job& job,
              const std::function<void()>& stage);
    /// Lets the server use `value` through `slot` for as long as `work` runs.
    template <class T>
    void lend(const T*& slot, const T& value, const std::function<void()>& work);
    void nextStep();
    void sendToAll(MessageTag tag, const std::string& bytes);
    void takeParts(const std::function<void(Archive&)>& result);
    ItemRun claim(std::size_t items, std::size_t count);
    void finish(const SharedPass& pass, std::size_t items);

    void serve();
    void answer(RankMessage message);
    ItemRun grant(const Envelope& envelope, const WorkWanted& wanted);

    Communicator& communicator_;
    WorkAccount account_;
    std::atomic<std::uint64_t> step_ = 0;
    std::atomic<std::size_t> nextItem_ = 0;
    std::atomic<std::size_t> itemsDone_ = 0;

    std::mutex mutex_; ///< held by the server while it answers; guards the rest
    const FileSources* files_ = nullptr;
    const SharedPass* pass_ = nullptr;
    std::uint64_t stepOfPass_ = 0;
    std::vector<int> threadsOfRank_;
    std::map<std::uint64_t, std::pair<std::string, std::uint64_t>> checksumAtStep_;

    std::thread server_;
};

} // namespace q3kiln
