#include "apps/ranks/post.h"

#include <algorithm>

namespace q3kiln {

// The envelope goes last, where adding and removing it moves nothing.

void Post::send(int to, Envelope envelope, std::string bytes) {
    envelope.from = rank;
    bytes += Archive().put(envelope).bytes();
    bytesSent += bytes.size();
    carrier_(to, std::move(bytes));
}

void Post::deliver(std::string packet) {
    bytesReceived += packet.size();
    const std::size_t length = packet.size() - std::min(packet.size(), sizeof(Envelope));
    const auto envelope = Archive(packet.substr(length)).take<Envelope>();
    packet.resize(length);
    if (envelope.subject == Subject::Stop) {
        close(std::move(packet));
        return;
    }
    const std::scoped_lock lock(mutex_);
    inbox_.push_back({envelope, std::move(packet)});
    changed_.notify_all();
}

std::uint64_t Post::ask(Subject subject, std::uint64_t step, std::string bytes) {
    const std::uint64_t ticket = ++tickets_;
    send(kLeaderRank, {.subject = subject, .step = step, .ticket = ticket}, std::move(bytes));
    return ticket;
}

Letter Post::take(const std::function<bool(const Envelope&)>& wanted) {
    Letter letter;
    waitUntil([&] {
        const auto found = std::ranges::find_if(inbox_, wanted, &Letter::envelope);
        if (found == inbox_.end())
            return false;
        letter = std::move(*found);
        inbox_.erase(found);
        return true;
    });
    return letter;
}

Archive Post::reply(std::uint64_t ticket) {
    Letter letter =
        take([&](const Envelope& envelope) { return envelope.subject == Subject::Reply && envelope.ticket == ticket; });
    return Archive(std::move(letter.bytes));
}

void Post::waitUntil(const std::function<bool()>& ready) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || ready(); });
    throwIfClosed();
}

void Post::throwIfClosed() {
    if (closed_)
        throw Error(reason_);
}

void Post::wake() {
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
}

void Post::close(std::string reason) {
    const std::scoped_lock lock(mutex_);
    if (!closed_)
        reason_ = std::move(reason);
    closed_ = true;
    changed_.notify_all();
}

} // namespace q3kiln
