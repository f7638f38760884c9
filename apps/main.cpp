#include "q3kiln/apps/command_line.h"

#include <iostream>

#ifdef _WIN32
#include "q3kiln/core/files.h"

#include <io.h>

int wmain(int argc, wchar_t** argv) {
    std::vector<std::string> arguments;
    for (int i = 1; i < argc; ++i)
        arguments.push_back(q3kiln::pathText(argv[i]));
    return q3kiln::runCommandLine(arguments, std::cout, std::cerr, _isatty(2) != 0);
}
#else
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

int main(int argc, char** argv) {
#ifdef __GLIBC__
    // Each stage frees large arrays that the next can use. Handing them back to the system costs a twentieth of a bake.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
    return q3kiln::runCommandLine({argv + 1, argv + argc}, std::cout, std::cerr, isatty(STDERR_FILENO) != 0);
}
#endif
