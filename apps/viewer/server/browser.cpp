#include "apps/viewer/server/browser.h"

#ifdef _WIN32

#include <windows.h>

#include <shellapi.h>

bool q3kiln::openInBrowser(const std::string& address) {
    constexpr INT_PTR kLastErrorCode = 32;
    return reinterpret_cast<INT_PTR>(ShellExecuteA(nullptr, "open", address.c_str(), nullptr, nullptr, SW_SHOWNORMAL)) >
           kLastErrorCode;
}

#else

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

extern char** environ;

bool q3kiln::openInBrowser(const std::string& address) {
#ifdef __APPLE__
    std::string opener = "open";
#else
    std::string opener = "xdg-open";
#endif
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
    const bool started = posix_spawnp(&child, opener.c_str(), &files, &ownGroup, arguments, environ) == 0;
    posix_spawnattr_destroy(&ownGroup);
    posix_spawn_file_actions_destroy(&files);
    if (started)
        std::thread([child] { waitpid(child, nullptr, 0); }).detach();
    return started;
}

#endif
