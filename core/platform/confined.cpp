#include "core/platform/confined.h"

#include "core/platform/child.h"
#include "q3kiln/core/diagnostics.h"

#include <cstdint>
#include <locale>

namespace q3kiln {
namespace {

enum class Kind : std::uint64_t { Gone, Input, Question, Answer, Result, Failure };

struct Head {
    Kind kind = Kind::Gone;
    std::uint64_t size = 0;
};

struct Letter {
    Kind kind = Kind::Gone;
    std::string text;
};

/// If the other end is gone, the next receive() says so.
void post(const Pipe& pipe, Kind kind, const std::string& text) {
    const Head head{kind, text.size()};
    if (pipe.write(&head, sizeof head))
        pipe.write(text.data(), text.size());
}

Letter receive(const Pipe& pipe, const std::function<void(std::size_t)>& makeRoom = {}) {
    Head head;
    if (!pipe.read(&head, sizeof head))
        return {};
    if (makeRoom)
        makeRoom(head.size);
    Letter letter{head.kind, std::string(head.size, '\0')};
    return pipe.read(letter.text.data(), head.size) ? std::move(letter) : Letter{};
}

/// A function is named by its distance from this, since a child may be loaded at another address.
std::uintptr_t landmark() {
    return reinterpret_cast<std::uintptr_t>(&runConfined);
}

} // namespace

void serveParent(const Pipe& pipe) {
    std::locale::global(std::locale::classic());
    std::size_t given = 0;
    const auto allow = [&](std::size_t more) {
        given += more;
        const std::size_t mebibytes = given >> 20;
        limitChild((kConfinedMiB + mebibytes * kConfinedMiBPerMiB) << 20,
                   kConfinedSeconds + mebibytes * kConfinedSecondsPerMiB);
    };
    const Ask ask = [&](const std::string& question) {
        post(pipe, Kind::Question, question);
        return receive(pipe, allow).text;
    };
    std::uintptr_t distance = 0;
    if (!pipe.read(&distance, sizeof distance))
        return;
    try {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        const auto work = reinterpret_cast<ConfinedWork>(landmark() + distance);
        post(pipe, Kind::Result, work(receive(pipe, allow).text, ask));
    } catch (const Error& error) {
        post(pipe, Kind::Failure, error.text());
    } catch (...) {
        post(pipe, Kind::Gone, {});
    }
}

std::string runConfined(ConfinedWork work, const std::string& input, const Ask& answer) {
    if (!Child::isPossible())
        return work(input, answer);
    const Child child;
    const Pipe& pipe = child.pipe();
    const std::uintptr_t distance = reinterpret_cast<std::uintptr_t>(work) - landmark();
    pipe.write(&distance, sizeof distance);
    post(pipe, Kind::Input, input);

    Letter letter = receive(pipe);
    for (; letter.kind == Kind::Question; letter = receive(pipe))
        post(pipe, Kind::Answer, answer(letter.text));
    if (letter.kind == Kind::Result)
        return std::move(letter.text);
    throw Error(letter.kind == Kind::Failure
                    ? letter.text
                    : "it is damaged: reading it crashed, or took more memory or time than its size allows");
}

} // namespace q3kiln
