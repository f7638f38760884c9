#include "apps/mpi/mpi_transport.h"

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>
#include <utility>
#include <vector>

namespace q3kiln {
namespace {

using Clock = std::chrono::steady_clock;

// MPI's own waits spin, and would take a core from the bake. So the transport polls, and sleeps for a share of the time
// since it last had something to do.
constexpr std::chrono::microseconds kShortestSleep{50};
constexpr std::chrono::microseconds kLongestSleep{2000};
constexpr int kIdleTimeInSleeps = 4;

/// MPI counts in ints, so a long packet goes in pieces.
constexpr std::size_t kLongestPiece = std::size_t{1} << 30;

enum Tag { kLastPiece, kMoreFollows, kGoodbye };

struct Transfer {
    int peer = 0;
    int tag = kLastPiece;
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;
};

bool isComplete(Transfer& transfer) {
    int complete = 0;
    MPI_Test(&transfer.request, &complete, MPI_STATUS_IGNORE);
    return complete != 0;
}

class MpiTransport {
public:
    explicit MpiTransport(int ranks) : partial_(ranks) {}

    /// For any thread.
    void queue(int to, std::string bytes, Tag tag) {
        const std::scoped_lock lock(mutex_);
        for (; bytes.size() > kLongestPiece; bytes.erase(0, kLongestPiece))
            queued_.push_back({to, kMoreFollows, bytes.substr(0, kLongestPiece)});
        queued_.push_back({to, tag, std::move(bytes)});
        wake_.notify_one();
    }

    /// Returns once that many goodbyes have gone out and come in, since nothing is on its way after those.
    void run(Communicator& communicator, int goodbyes) {
        Clock::time_point lastBusy = Clock::now();
        while (goodbyesSent_ < goodbyes || goodbyesHeard_ < goodbyes || !sending_.empty()) {
            const bool sent = sendQueued();
            const bool received = receive(communicator);
            if (sent || received || !sending_.empty() || !receiving_.empty())
                lastBusy = Clock::now();
            const Clock::duration idle = Clock::now() - lastBusy;
            std::unique_lock lock(mutex_);
            wake_.wait_for(lock, std::clamp<Clock::duration>(idle / kIdleTimeInSleeps, kShortestSleep, kLongestSleep),
                           [&] { return !queued_.empty(); });
        }
    }

private:
    bool sendQueued() {
        std::list<Transfer> fresh;
        {
            const std::scoped_lock lock(mutex_);
            fresh.swap(queued_);
        }
        for (Transfer& piece : fresh) {
            MPI_Isend(piece.bytes.data(), static_cast<int>(piece.bytes.size()), MPI_BYTE, piece.peer, piece.tag,
                      MPI_COMM_WORLD, &piece.request);
            goodbyesSent_ += piece.tag == kGoodbye ? 1 : 0;
        }
        const bool any = !fresh.empty();
        sending_.splice(sending_.end(), fresh);
        sending_.remove_if(isComplete);
        return any;
    }

    bool startReceiving() {
        int found = 0;
        MPI_Message message = MPI_MESSAGE_NULL;
        MPI_Status status;
        // A probe that finds nothing makes progress, so it is the next one that sees what has just come.
        for (int tries = 0; tries < 2 && found == 0; ++tries)
            MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &message, &status);
        if (found == 0)
            return false;
        int size = 0;
        MPI_Get_count(&status, MPI_BYTE, &size);
        receiving_.push_back({status.MPI_SOURCE, status.MPI_TAG, std::string(size, '\0')});
        MPI_Imrecv(receiving_.back().bytes.data(), size, MPI_BYTE, &message, &receiving_.back().request);
        return true;
    }

    bool receive(Communicator& communicator) {
        bool any = false;
        while (startReceiving())
            any = true;
        for (; !receiving_.empty() && isComplete(receiving_.front()); receiving_.pop_front()) {
            Transfer& piece = receiving_.front();
            std::string& packet = partial_[piece.peer];
            packet = packet.empty() ? std::move(piece.bytes) : std::move(packet) + piece.bytes;
            if (piece.tag == kLastPiece)
                communicator.deliver(std::exchange(packet, {}));
            goodbyesHeard_ += piece.tag == kGoodbye ? 1 : 0;
        }
        return any;
    }

    std::mutex mutex_;
    std::condition_variable wake_;
    std::list<Transfer> queued_;

    std::list<Transfer> sending_;
    std::list<Transfer> receiving_;
    std::vector<std::string> partial_;
    int goodbyesSent_ = 0;
    int goodbyesHeard_ = 0;
};

std::string hostName() {
    std::string name(MPI_MAX_PROCESSOR_NAME, '\0');
    int length = 0;
    MPI_Get_processor_name(name.data(), &length);
    return name.substr(0, length);
}

} // namespace

void withMpi(const std::function<void(Communicator&)>& work) {
    // On a busy machine, a yield at each poll would hold up every reply for a time slice.
    setenv("OMPI_MCA_mpi_yield_when_idle", "0", 0);
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    int rank = 0;
    int ranks = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    std::vector<int> peers;
    for (int other = 0; other < ranks; ++other)
        if ((other == kLeaderRank) != (rank == kLeaderRank))
            peers.push_back(other);

    MpiTransport transport(ranks);
    Communicator communicator(rank, ranks, hostName(),
                              [&](int to, std::string packet) { transport.queue(to, std::move(packet), kLastPiece); });
    std::thread worker([&] {
        work(communicator);
        for (const int peer : peers)
            transport.queue(peer, "", kGoodbye);
    });
    transport.run(communicator, static_cast<int>(peers.size()));
    worker.join();
    MPI_Finalize();
}

} // namespace q3kiln
