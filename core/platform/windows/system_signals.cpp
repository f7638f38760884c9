#include "core/platform/system_signals.h"

#include "core/platform/windows/windows_api.h"

#include <csignal>
#include <cstring>

namespace q3kiln {
namespace {

/// It runs on a thread of its own. The C library makes SIGINT of Ctrl+C.
BOOL WINAPI onConsoleEvent(DWORD event) {
    if (event == CTRL_C_EVENT)
        return FALSE;
    std::raise(SIGTERM);
    // When its window closes, a process lives until this returns, or for five seconds.
    if (event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

} // namespace

void interceptOtherStops(void (* /*intercept*/)(int signal)) {
    SetConsoleCtrlHandler(onConsoleEvent, TRUE);
}

void writeToStandardError(const char* text) {
    DWORD written = 0;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), text, static_cast<DWORD>(std::strlen(text)), &written, nullptr);
}

} // namespace q3kiln
