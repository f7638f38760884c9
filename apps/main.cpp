#include "apps/cli/command_line.h"
#include "core/platform/process.h"
#include "core/platform/stop_signals.h"

#include <iostream>

int main(int argc, char** argv) {
    using namespace q3kiln;
    const std::vector<std::string> arguments = startProgram(argc, argv);
    stopOnlyBetweenWrites();
    return runCommandLine(arguments, std::cout, std::cerr, errorsGoToTerminal());
}
