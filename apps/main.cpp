#include "apps/cli/command_line.h"
#include "apps/cli/heap.h"
#include "core/stop_signals.h"

#include <iostream>

#ifdef _WIN32
#include "q3kiln/core/files.h"

#include <io.h>

int wmain(int argc, wchar_t** argv) {
    std::vector<std::string> arguments;
    for (int i = 1; i < argc; ++i)
        arguments.push_back(q3kiln::pathText(argv[i]));
    q3kiln::stopOnlyBetweenWrites();
    return q3kiln::runCommandLine(arguments, std::cout, std::cerr, _isatty(2) != 0);
}
#else
#include <unistd.h>

int main(int argc, char** argv) {
    q3kiln::keepFreedMemory();
    q3kiln::stopOnlyBetweenWrites();
    return q3kiln::runCommandLine({argv + 1, argv + argc}, std::cout, std::cerr, isatty(STDERR_FILENO) != 0);
}
#endif
