#pragma once

#include "q3kiln/core/archive.h"

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <string>

namespace q3kiln {

constexpr int kLeaderRank = 0;

enum class MessageTag : std::uint32_t {
    Stop, ///< in either direction; it holds the reason
    // From the leader:
    Stage,
    Broadcast,
    Reply,
    // To the leader:
    Checksum,
    AskForWork,
    Results,
    Part, ///< of what is being collected
    AskForFolder,
    AskForFile,
};

struct Envelope {
    MessageTag tag = MessageTag::Stop;
    int from = 0;
    std::uint64_t step = 0;      ///< how many calls the sender has made on its Team
    std::uint64_t requestId = 0; ///< pairs a reply with its question
};

struct RankMessage {
    Envelope envelope;
    std::string bytes;
};

/// One rank's messages to and from the others. Safe to share between threads.
class Communicator {
public:
    /// Sees that the other rank's deliver() gets the packet, in order. It must not wait for that.
    using Transport = std::function<void(int to, std::string packet)>;

    Communicator(int rank, int ranks, std::string host, Transport transport)
        : rank(rank), ranks(ranks), host(std::move(host)), transport_(std::move(transport)) {}

    void send(int to, Envelope envelope, std::string bytes);
    /// Takes a packet from the transport. A Stop closes the communicator.
    void deliver(std::string packet);
    /// Asks the leader, and returns the requestId for reply().
    std::uint64_t ask(MessageTag tag, std::uint64_t step, std::string bytes);

    // These sleep while they wait. Once the communicator is closed, they throw Error with the first reason given.

    /// The oldest message that is wanted.
    RankMessage take(const std::function<bool(const Envelope&)>& wanted);
    Archive reply(std::uint64_t requestId);
    void waitUntil(const std::function<bool()>& ready);
    void throwIfClosed();

    /// Has those who wait look again, after a change to what their conditions read.
    void wake();
    void close(std::string reason);

    const int rank;
    const int ranks;
    const std::string host;
    std::atomic<std::size_t> bytesSent = 0;
    std::atomic<std::size_t> bytesReceived = 0;

private:
    Transport transport_;
    std::atomic<std::uint64_t> lastRequestId_ = 0;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::list<RankMessage> inbox_;
    std::atomic<bool> closed_ = false;
    std::string reason_;
};

} // namespace q3kiln
