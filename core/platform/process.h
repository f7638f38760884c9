#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace q3kiln {

/// For the first line of a program's main. Returns its arguments in UTF-8, without its name. From then on, std::cout
/// and std::cerr take UTF-8, and the allocator keeps freed memory: each stage frees large arrays that the next can use.
std::vector<std::string> startProgram(int argc, char** argv);

/// Whether std::cerr is a terminal, and not a file or an editor's window.
bool errorsGoToTerminal();

std::filesystem::path runningProgram();

/// The CPU time of all threads, since some moment.
double processSeconds();

/// Since some moment. Where the system's clock is fine enough, it leaves out the time for which others had the core.
double threadSeconds();

/// The most bytes that this process could ever hold, in memory and swap or by its own limits.
double memoryLimit();

/// Undoes a launcher's binding of this process to some cores.
void useEveryCore();

} // namespace q3kiln
