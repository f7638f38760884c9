#include "core/platform/child.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace q3kiln {
namespace {

bool whole(std::size_t size, const auto& transferFrom) {
    for (std::size_t done = 0; done < size;) {
        const ssize_t count = transferFrom(done);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += std::max<ssize_t>(count, 0);
    }
    return true;
}

void setSoftLimit(decltype(RLIMIT_AS) resource, rlim_t value) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = std::min(value, limit.rlim_max);
    setrlimit(resource, &limit);
}

/// Only Linux tells it. Elsewhere it is 0.
rlim_t mappedBytes() {
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return pages * sysconf(_SC_PAGESIZE);
}

[[noreturn]] void beChild(int socket) {
    // The parent reports a crash, so its handlers must not run here.
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGXCPU})
        std::signal(signal, SIG_DFL);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    setSoftLimit(RLIMIT_CORE, 0);
    serveParent({socket, socket});
    _exit(0);
}

[[noreturn]] void failToStart(int error) {
    throw std::system_error(error, std::generic_category(), "cannot start a process");
}

} // namespace

bool Pipe::read(void* bytes, std::size_t size) const {
    return whole(size, [&](std::size_t done) {
        return ::read(static_cast<int>(from), static_cast<char*>(bytes) + done, size - done);
    });
}

bool Pipe::write(const void* bytes, std::size_t size) const {
    return whole(size, [&](std::size_t done) {
        return send(static_cast<int>(to), static_cast<const char*>(bytes) + done, size - done, MSG_NOSIGNAL);
    });
}

bool Child::isPossible() {
    return true;
}

Child::Child() {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        failToStart(errno);
    pipe_ = {ends[0], ends[0]};
    process_ = fork();
    const int error = errno;
    if (process_ <= 0)
        close(ends[0]);
    if (process_ == 0)
        beChild(ends[1]);
    close(ends[1]);
    if (process_ < 0)
        failToStart(error);
}

Child::~Child() {
    const auto id = static_cast<pid_t>(process_);
    kill(id, SIGKILL);
    while (waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
    }
    close(static_cast<int>(pipe_.from));
}

void limitChild(std::size_t bytes, std::size_t cpuSeconds) {
    // The limit also counts what the parent had mapped.
    static const rlim_t kInherited = mappedBytes();
    setSoftLimit(RLIMIT_CPU, cpuSeconds);
    if (kInherited > 0)
        setSoftLimit(RLIMIT_AS, kInherited + bytes);
}

} // namespace q3kiln
