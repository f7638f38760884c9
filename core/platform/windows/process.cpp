#include "core/platform/process.h"

#include "core/platform/windows/windows_api.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <bit>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <sstream>

namespace q3kiln {
namespace {

/// A console shows UTF-16 rightly whatever its code page. Text is held until a flush, so that no letter is split.
class ConsoleBuffer : public std::stringbuf {
public:
    explicit ConsoleBuffer(DWORD stream) : console_(GetStdHandle(stream)) {}

protected:
    int sync() override {
        const std::wstring text = widened(str());
        str({});
        DWORD written = 0;
        return text.empty() || WriteConsoleW(console_, text.data(), static_cast<DWORD>(text.size()), &written, nullptr)
                   ? 0
                   : -1;
    }

private:
    HANDLE console_;
};

bool isConsole(DWORD stream) {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(stream), &mode) != 0;
}

/// A file or a pipe gets the same bytes as on any other system.
void takeUtf8(std::ostream& stream, std::FILE* file, DWORD which) {
    _setmode(_fileno(file), _O_BINARY);
    // Never deleted, since the stream is flushed after main.
    if (isConsole(which))
        stream.rdbuf(new ConsoleBuffer(which));
}

} // namespace

std::vector<std::string> startProgram(int /*argc*/, char** /*argv*/) {
    answerIfChild(GetCommandLineW());
    takeUtf8(std::cout, stdout, STD_OUTPUT_HANDLE);
    takeUtf8(std::cerr, stderr, STD_ERROR_HANDLE);
    // Those of main have lost the letters that the system's code page lacks.
    int count = 0;
    wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i)
        arguments.push_back(narrowed(words[i]));
    LocalFree(static_cast<void*>(words));
    return arguments;
}

bool errorsGoToTerminal() {
    return isConsole(STD_ERROR_HANDLE);
}

std::filesystem::path runningProgram() {
    constexpr DWORD kLongestPath = 32768;
    std::wstring path(kLongestPath, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), kLongestPath));
    return path;
}

double processSeconds() {
    FILETIME start{}, end{}, kernel{}, user{};
    GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user);
    return 1e-7 * static_cast<double>(std::bit_cast<std::uint64_t>(kernel) + std::bit_cast<std::uint64_t>(user));
}

double threadSeconds() {
    // GetThreadTimes moves in steps of 16 ms, which is longer than most of what is timed.
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double memoryLimit() {
    MEMORYSTATUSEX status{.dwLength = sizeof(MEMORYSTATUSEX)};
    return GlobalMemoryStatusEx(&status) != 0 ? static_cast<double>(status.ullTotalPageFile) : 1e18;
}

void useEveryCore() {
    DWORD_PTR own = 0, all = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &own, &all))
        SetProcessAffinityMask(GetCurrentProcess(), all);
}

} // namespace q3kiln
