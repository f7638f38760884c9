#include "core/platform/desktop.h"

#include <cstdlib>
#include <thread>

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char** environ;

namespace q3kiln {
namespace {

#ifdef __APPLE__
constexpr const char* kOpener = "open";
constexpr const char* kBeforeProgramName = "Library/Application Support/";
#else
constexpr const char* kOpener = "xdg-open";
constexpr const char* kBeforeProgramName = ".";
#endif

} // namespace

bool openInBrowser(const std::string& address) {
    std::string opener = kOpener;
    std::string argument = address;
    char* arguments[] = {opener.data(), argument.data(), nullptr};
    // What the browser prints must not mix with results, and Ctrl+C must not close it.
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_t ownGroup;
    posix_spawnattr_init(&ownGroup);
    posix_spawnattr_setflags(&ownGroup, POSIX_SPAWN_SETPGROUP);
    pid_t child = 0;
    const bool started = posix_spawnp(&child, kOpener, &files, &ownGroup, arguments, environ) == 0;
    posix_spawnattr_destroy(&ownGroup);
    posix_spawn_file_actions_destroy(&files);
    if (started)
        std::thread([child] { waitpid(child, nullptr, 0); }).detach();
    return started;
}

void claimPortAlone(std::uintptr_t socket) {
    const int on = 1;
    setsockopt(static_cast<int>(socket), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
}

std::filesystem::path unixHomeFolder() {
    const char* home = std::getenv("HOME");
    return home != nullptr ? home : "";
}

std::filesystem::path dataFolderOf(const std::string& program) {
    const std::filesystem::path home = unixHomeFolder();
    return home.empty() ? home : home / (kBeforeProgramName + program);
}

} // namespace q3kiln
