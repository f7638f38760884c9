// Runs a q3kiln command on one thread, and finds how many threads each moment of it could have kept busy.
//
// It stands in for core/parallel.cpp, and so sees every parallel loop and each of its items. The span is the time that
// would be left with a thread for every item: all that is outside loops, and the longest item of each loop.

#include "apps/cli/command_line.h"
#include "core/parallel.h"
#include "core/platform/denormals.h"
#include "core/platform/process.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <map>
#include <string>
#include <typeinfo>

namespace q3kiln {
namespace {

constexpr std::size_t kListed = 40;

struct Cost {
    double work = 0;
    double span = 0;
    /// The span's parts, each under the name of the loop that it ends at or lies in.
    std::map<const char*, double> path;
};

double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// One item of a loop, or the whole program.
struct Strand {
    Cost cost;
    double resumed = now();

    void pause(const char* name) {
        const double seconds = now() - resumed;
        cost.work += seconds;
        cost.span += seconds;
        cost.path[name] += seconds;
    }
};

// The loops that it stands in for have no parameter to carry these.
Strand* current = nullptr;
std::map<const char*, double> workInLoops;

void runLoop(const char* name, std::size_t count, const std::function<void(std::size_t)>& body) {
    Strand& outer = *current;
    outer.pause(name);
    Cost longest;
    for (std::size_t index = 0; index < count; ++index) {
        Strand item;
        current = &item;
        body(index);
        item.pause("(the end of an item)");
        outer.cost.work += item.cost.work;
        workInLoops[name] += item.cost.work;
        if (item.cost.span > longest.span)
            longest = std::move(item.cost);
    }
    current = &outer;
    outer.cost.span += longest.span;
    for (const auto& [part, seconds] : longest.path)
        outer.cost.path[part[0] == '(' ? name : part] += seconds;
    outer.resumed = now();
}

void list(const char* title, const std::map<const char*, double>& parts, double whole) {
    std::vector<std::pair<const char*, double>> sorted(parts.begin(), parts.end());
    std::ranges::sort(sorted, std::greater{}, [](const auto& part) { return part.second; });
    for (std::size_t rank = 0; rank < std::min(sorted.size(), kListed); ++rank)
        fmt::print("{} {:6.2f}% {:7.1f} ms  {}\n", title, 100 * sorted[rank].second / whole, 1000 * sorted[rank].second,
                   sorted[rank].first);
}

} // namespace

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body) {
    const DenormalMode mode(DenormalMode::Flushed);
    runLoop(body.target_type().name(), count, body);
}

void parallelForRanges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body) {
    const DenormalMode mode(DenormalMode::Flushed);
    runLoop(body.target_type().name(), (count + kItemsInRange - 1) / kItemsInRange,
            [&](std::size_t run) { body(run * kItemsInRange, std::min(count, (run + 1) * kItemsInRange)); });
}

void parallelInvoke(const std::function<void()>& first, const std::function<void()>& second) {
    runLoop(first.target_type().name(), 2, [&](std::size_t which) { which == 0 ? first() : second(); });
}

void withThreads(int, const std::function<void()>& work) {
    work();
}

} // namespace q3kiln

int main(int count, char** arguments) {
    using namespace q3kiln;
    Strand program;
    current = &program;
    const int status = runCommandLine(startProgram(count, arguments), std::cout, std::cerr, false);
    program.pause("_end_");
    const Cost& cost = program.cost;
    list("loop", workInLoops, cost.work);
    list("span", cost.path, cost.work);
    fmt::print("work {:.3f} s, span {:.3f} s: {:.1f}% is serial\n", cost.work, cost.span, 100 * cost.span / cost.work);
    return status;
}
