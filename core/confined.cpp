#include "core/confined.h"

#include "q3kiln/core/diagnostics.h"

#ifdef _WIN32

std::string q3kiln::runConfined(const std::function<std::string(const Ask&)>& work, const Ask& answer) {
    return work(answer);
}

#else

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <fstream>
#include <locale>
#include <system_error>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace q3kiln {
namespace {

enum class Kind : std::uint64_t { Gone, Question, Answer, Result, Failure };

struct Letter {
    Kind kind = Kind::Gone;
    std::string text;
};

/// One end of the connection between the two processes.
class Line {
public:
    explicit Line(int socket) : socket_(socket) {}
    Line(const Line&) = delete;
    Line& operator=(const Line&) = delete;
    ~Line() { close(socket_); }

    /// If the other end is gone, the next receive() says so.
    void post(Kind kind, const std::string& text) const {
        const Head head{kind, text.size()};
        const auto put = [&](const char* from, std::size_t size) { return send(socket_, from, size, MSG_NOSIGNAL); };
        if (whole(put, reinterpret_cast<const char*>(&head), sizeof head))
            whole(put, text.data(), text.size());
    }

    Letter receive() const {
        const auto get = [&](char* to, std::size_t size) { return read(socket_, to, size); };
        Head head;
        if (!whole(get, reinterpret_cast<char*>(&head), sizeof head))
            return {};
        Letter letter{head.kind, std::string(head.size, '\0')};
        return whole(get, letter.text.data(), head.size) ? std::move(letter) : Letter{};
    }

private:
    struct Head {
        Kind kind = Kind::Gone;
        std::uint64_t size = 0;
    };

    static bool whole(const auto& transfer, auto* bytes, std::size_t size) {
        for (std::size_t done = 0; done < size;) {
            const ssize_t count = transfer(bytes + done, size - done);
            if (count == 0 || (count < 0 && errno != EINTR))
                return false;
            done += std::max<ssize_t>(count, 0);
        }
        return true;
    }

    int socket_;
};

void setSoftLimit(decltype(RLIMIT_AS) resource, rlim_t value) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = std::min(value, limit.rlim_max);
    setrlimit(resource, &limit);
}

[[noreturn]] void serveAsChild(const std::function<std::string(const Ask&)>& work, const Line& line) {
    // The parent reports a crash, so its handlers must not run here, and nothing else may be printed.
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGXCPU})
        std::signal(signal, SIG_DFL);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    setSoftLimit(RLIMIT_CORE, 0);
    std::locale::global(std::locale::classic());
    // The limit counts what is mapped already, which only Linux tells.
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    std::size_t answered = 0;
    const auto allow = [&] {
        const std::size_t mebibytes = answered >> 20;
        setSoftLimit(RLIMIT_CPU, kConfinedSeconds + mebibytes * kConfinedSecondsPerMiB);
        if (pages > 0)
            setSoftLimit(RLIMIT_AS, pages * getpagesize() + ((kConfinedMiB + mebibytes * kConfinedMiBPerMiB) << 20));
    };
    try {
        allow();
        line.post(Kind::Result, work([&](const std::string& question) {
                      line.post(Kind::Question, question);
                      // An answer may be larger than all that was allowed before it.
                      setSoftLimit(RLIMIT_AS, RLIM_INFINITY);
                      std::string text = line.receive().text;
                      answered += text.size();
                      allow();
                      return text;
                  }));
    } catch (const Error& error) {
        line.post(Kind::Failure, error.text());
    } catch (...) {
        _exit(1);
    }
    _exit(0);
}

/// Leaves no process behind, however the talk with it ends.
struct Child {
    pid_t id;

    ~Child() {
        if (id <= 0)
            return;
        kill(id, SIGKILL);
        while (waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
        }
    }
};

[[noreturn]] void failToStart() {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
}

} // namespace

std::string runConfined(const std::function<std::string(const Ask&)>& work, const Ask& answer) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        failToStart();
    const Line line(ends[0]);
    const Child child{fork()};
    if (child.id == 0) {
        close(ends[0]);
        serveAsChild(work, Line(ends[1]));
    }
    close(ends[1]);
    if (child.id < 0)
        failToStart();

    Letter letter = line.receive();
    for (; letter.kind == Kind::Question; letter = line.receive())
        line.post(Kind::Answer, answer(letter.text));
    if (letter.kind == Kind::Result)
        return std::move(letter.text);
    throw Error(letter.kind == Kind::Failure
                    ? letter.text
                    : "it is damaged: reading it crashed, or took more memory or time than its size allows");
}

} // namespace q3kiln

#endif
