#include "core/platform/system_signals.h"

#include <csignal>
#include <cstring>

#include <unistd.h>

namespace q3kiln {

void interceptOtherStops(void (*intercept)(int signal)) {
    intercept(SIGHUP);
    std::signal(SIGXFSZ, SIG_IGN);
}

void writeToStandardError(const char* text) {
    [[maybe_unused]] const auto written = write(STDERR_FILENO, text, std::strlen(text));
}

} // namespace q3kiln
