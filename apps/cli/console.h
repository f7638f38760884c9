#pragma once

#include "apps/job/report.h"
#include "apps/job/stopwatch.h"
#include "q3kiln/core/diagnostics.h"

#include <iosfwd>
#include <map>
#include <string>

namespace q3kiln {

/// Shows messages and progress: a bar that is redrawn in place on a terminal, and plain lines in a log.
class Console {
public:
    /// A quiet one shows only warnings and errors.
    Console(std::ostream& stream, bool isTerminal, bool quiet);

    void print(const Message& message);
    void printError(const Failure& failure);
    void show(const ProgressReport& progress);

private:
    void printLine(const std::string& line);
    void drawBar(const std::string& bar);

    std::ostream& stream_;
    bool isTerminal_;
    bool quiet_;
    std::string bar_; ///< what the terminal's last line shows
    std::map<std::string, Stopwatch> runningTasks_;
    Stopwatch sinceLastLine_;
};

} // namespace q3kiln
