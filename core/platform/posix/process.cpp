#include "core/platform/process.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <ctime>

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __linux__
#include <sys/sysinfo.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace q3kiln {
namespace {

double secondsOf(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

} // namespace

std::vector<std::string> startProgram(int argc, char** argv) {
#ifdef __GLIBC__
    // Handing memory back to the system costs a twentieth of a bake.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
    return {argv + 1, argv + argc};
}

bool errorsGoToTerminal() {
    return isatty(STDERR_FILENO) != 0;
}

std::filesystem::path runningProgram() {
#ifdef __APPLE__
    std::uint32_t size = 0;
    _NSGetExecutablePath(nullptr, &size);
    std::string path(size, '\0');
    _NSGetExecutablePath(path.data(), &size);
    return std::filesystem::canonical(path.c_str());
#else
    return std::filesystem::read_symlink("/proc/self/exe");
#endif
}

double processSeconds() {
    return secondsOf(CLOCK_PROCESS_CPUTIME_ID);
}

double threadSeconds() {
    return secondsOf(CLOCK_THREAD_CPUTIME_ID);
}

double memoryLimit() {
    rlimit addresses{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &addresses);
    auto limit = static_cast<double>(addresses.rlim_cur);
#ifdef __linux__
    if (struct sysinfo machine{}; sysinfo(&machine) == 0)
        limit = std::min(limit, static_cast<double>(machine.totalram + machine.totalswap) * machine.mem_unit);
#endif
    return limit;
}

void useEveryCore() {
#ifdef __linux__
    cpu_set_t all;
    std::memset(&all, 0xff, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
#endif
}

} // namespace q3kiln
