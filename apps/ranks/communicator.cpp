#include "apps/ranks/communicator.h"

#include <algorithm>

namespace q3kiln {

// The envelope goes last, where adding and removing it moves nothing.

void Communicator::send(int to, Envelope envelope, std::string bytes) {
    envelope.from = rank;
    bytes += Archive().put(envelope).bytes();
    bytesSent += bytes.size();
    transport_(to, std::move(bytes));
}

void Communicator::deliver(std::string packet) {
    bytesReceived += packet.size();
    const std::size_t length = packet.size() - std::min(packet.size(), sizeof(Envelope));
    const auto envelope = Archive(packet.substr(length)).take<Envelope>();
    packet.resize(length);
    if (envelope.tag == MessageTag::Stop) {
        close(std::move(packet));
        return;
    }
    const std::scoped_lock lock(mutex_);
    inbox_.push_back({envelope, std::move(packet)});
    changed_.notify_all();
}

std::uint64_t Communicator::ask(MessageTag tag, std::uint64_t step, std::string bytes) {
    const std::uint64_t requestId = ++lastRequestId_;
    send(kLeaderRank, {.tag = tag, .step = step, .requestId = requestId}, std::move(bytes));
    return requestId;
}

RankMessage Communicator::take(const std::function<bool(const Envelope&)>& wanted) {
    RankMessage message;
    waitUntil([&] {
        const auto found = std::ranges::find_if(inbox_, wanted, &RankMessage::envelope);
        if (found == inbox_.end())
            return false;
        message = std::move(*found);
        inbox_.erase(found);
        return true;
    });
    return message;
}

Archive Communicator::reply(std::uint64_t requestId) {
    RankMessage message = take(
        [&](const Envelope& envelope) { return envelope.tag == MessageTag::Reply && envelope.requestId == requestId; });
    return Archive(std::move(message.bytes));
}

void Communicator::waitUntil(const std::function<bool()>& ready) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || ready(); });
    throwIfClosed();
}

void Communicator::throwIfClosed() {
    if (closed_)
        throw Error(reason_);
}

void Communicator::wake() {
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
}

void Communicator::close(std::string reason) {
    const std::scoped_lock lock(mutex_);
    if (!closed_)
        reason_ = std::move(reason);
    closed_ = true;
    changed_.notify_all();
}

} // namespace q3kiln
