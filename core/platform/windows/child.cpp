#include "core/platform/child.h"

#include "core/platform/process.h"
#include "core/platform/windows/windows_api.h"

#include <psapi.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <csignal>
#include <system_error>
#include <thread>
#include <vector>

namespace q3kiln {
namespace {

constexpr std::wstring_view kChildCommandLine = L"q3kiln-confined-child";

// Each is a fact about the whole process.
std::atomic<bool> mainAnswers = false;
std::atomic<std::size_t> mostBytes = SIZE_MAX;
std::atomic<std::size_t> mostSeconds = SIZE_MAX;

HANDLE handleOf(std::intptr_t number) {
    return std::bit_cast<HANDLE>(number);
}

std::intptr_t numberOf(HANDLE handle) {
    return std::bit_cast<std::intptr_t>(handle);
}

bool whole(const auto& transfer, std::intptr_t pipe, auto* bytes, std::size_t size) {
    constexpr std::size_t kMostAtOnce = 1 << 20;
    DWORD count = 0;
    for (std::size_t done = 0; done < size; done += count)
        if (!transfer(handleOf(pipe), bytes + done, static_cast<DWORD>(std::min(size - done, kMostAtOnce)), &count,
                      nullptr))
            return false;
    return true;
}

void endAtOnce() {
    TerminateProcess(GetCurrentProcess(), 1);
}

/// A job object's limits would do, but Wine ignores them.
void enforceLimits() {
    constexpr DWORD kMillisecondsBetweenLooks = 10;
    for (PROCESS_MEMORY_COUNTERS memory{};; Sleep(kMillisecondsBetweenLooks)) {
        GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
        if (std::max(memory.WorkingSetSize, memory.PagefileUsage) > mostBytes ||
            processSeconds() > static_cast<double>(mostSeconds))
            endAtOnce();
    }
}

/// Null on failure. It inherits no other handle, which would keep a file or another child's pipe open.
HANDLE startChild(HANDLE input, HANDLE output) {
    HANDLE inherited[] = {input, output};
    for (HANDLE handle : inherited)
        SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    std::vector<std::byte> attributes(size);
    STARTUPINFOEXW start{
        {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = input, .hStdOutput = output},
        reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
    InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size);
    UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                              static_cast<void*>(inherited), sizeof inherited, nullptr, nullptr);
    std::wstring commandLine(kChildCommandLine);
    PROCESS_INFORMATION child{};
    if (CreateProcessW(runningProgram().c_str(), commandLine.data(), nullptr, nullptr, TRUE,
                       DETACHED_PROCESS | EXTENDED_STARTUPINFO_PRESENT, nullptr, nullptr, &start.StartupInfo, &child))
        CloseHandle(child.hThread);
    DeleteProcThreadAttributeList(start.lpAttributeList);
    return child.hProcess;
}

} // namespace

bool Pipe::read(void* bytes, std::size_t size) const {
    return whole(ReadFile, from, static_cast<char*>(bytes), size);
}

bool Pipe::write(const void* bytes, std::size_t size) const {
    return whole(WriteFile, to, static_cast<const char*>(bytes), size);
}

bool Child::isPossible() {
    return mainAnswers;
}

Child::Child() {
    constexpr DWORD kBufferBytes = 1 << 16;
    HANDLE fromChild = nullptr, childOutput = nullptr, childInput = nullptr, toChild = nullptr;
    if (CreatePipe(&fromChild, &childOutput, nullptr, kBufferBytes) &&
        CreatePipe(&childInput, &toChild, nullptr, kBufferBytes))
        process_ = numberOf(startChild(childInput, childOutput));
    const DWORD error = GetLastError();
    CloseHandle(childInput);
    CloseHandle(childOutput);
    pipe_ = {numberOf(fromChild), numberOf(toChild)};
    if (process_ != 0)
        return;
    CloseHandle(fromChild);
    CloseHandle(toChild);
    throw std::system_error(static_cast<int>(error), std::system_category(), "cannot start a process");
}

Child::~Child() {
    TerminateProcess(handleOf(process_), 1);
    for (const std::intptr_t handle : {process_, pipe_.from, pipe_.to})
        CloseHandle(handleOf(handle));
}

void limitChild(std::size_t bytes, std::size_t cpuSeconds) {
    mostBytes = bytes;
    mostSeconds = cpuSeconds;
}

void answerIfChild(const std::wstring& commandLine) {
    mainAnswers = true;
    if (commandLine != kChildCommandLine)
        return;
    // The parent reports a crash, so no dialog may.
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter([](EXCEPTION_POINTERS*) -> LONG { return EXCEPTION_EXECUTE_HANDLER; });
    std::signal(SIGABRT, [](int) { endAtOnce(); });
    std::thread(enforceLimits).detach();
    serveParent({numberOf(GetStdHandle(STD_INPUT_HANDLE)), numberOf(GetStdHandle(STD_OUTPUT_HANDLE))});
    endAtOnce();
}

} // namespace q3kiln
