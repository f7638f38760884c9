#include "apps/cli/console.h"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <ostream>

namespace q3kiln {
namespace {

// A bar must fit 80 columns, or it would wrap and could not be redrawn.
constexpr std::size_t kTaskColumns = 30;
constexpr std::size_t kBarColumns = 30;
constexpr double kSecondsBetweenLogLines = 2;

std::string barText(const std::string& task, std::size_t percent, double seconds) {
    const std::string filled(percent * kBarColumns / 100, '#');
    return fmt::format("{:<{}} [{:.<{}}] {:>3}% {:.0f} s", task.substr(0, kTaskColumns), kTaskColumns, filled,
                       kBarColumns, percent, seconds);
}

} // namespace

Console::Console(std::ostream& stream, bool isTerminal, bool quiet)
    : stream_(stream), isTerminal_(isTerminal), quiet_(quiet) {}

void Console::print(const Message& message) {
    if (message.severity == Severity::Warning)
        printLine("warning: " + withLocation(message.where, message.text));
    else if (!quiet_)
        printLine("note: " + withLocation(message.where, message.text));
}

void Console::printError(const Failure& failure) {
    drawBar("");
    printLine("error: " + withLocation(failure.where, failure.text));
}

void Console::show(const ProgressReport& progress) {
    if (quiet_)
        return;
    const double seconds = runningTasks_[progress.task].seconds();
    if (progress.finished) {
        runningTasks_.erase(progress.task);
        drawBar("");
        if (std::uncaught_exceptions() == 0)
            printLine(fmt::format("{}: {:.2f} s", progress.task, seconds));
        return;
    }
    const std::size_t percent =
        std::min<std::size_t>(progress.done * 100 / std::max<std::size_t>(progress.total, 1), 100);
    if (isTerminal_)
        drawBar(barText(printable(progress.task), percent, seconds));
    else if (std::min(seconds, sinceLastLine_.seconds()) >= kSecondsBetweenLogLines)
        printLine(fmt::format("{}: {}%", progress.task, percent));
}

void Console::printLine(const std::string& line) {
    const std::string bar = bar_;
    drawBar("");
    stream_ << printable(line) + '\n' << std::flush;
    drawBar(bar);
    sinceLastLine_ = {};
}

void Console::drawBar(const std::string& bar) {
    if (bar == bar_)
        return;
    // Spaces erase on every terminal; escape codes need a mode that Windows consoles start without.
    const std::string erase = bar.size() < bar_.size() ? '\r' + std::string(bar_.size(), ' ') : "";
    stream_ << erase + '\r' + bar << std::flush;
    bar_ = bar;
}

} // namespace q3kiln
