#include "core/platform/stop_signals.h"

#include "core/platform/system_signals.h"

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace q3kiln {
namespace {

using Handler = void (*)(int);

// Signals belong to the whole process, and a handler can reach nothing else.
std::atomic<int> holders = 0;
std::atomic<int> heldSignal = 0;
std::atomic<Handler> earlierHandlers[NSIG];
std::atomic<bool> requested = false;
std::atomic<Handler> handlersBeforeRequest[NSIG];
std::atomic<const char*> terminationLine = nullptr;
std::atomic<int> terminationStatus = 0;

constexpr int kStops[] = {SIGINT, SIGTERM};

void deliverHeldSignal() {
    if (const int signal = heldSignal.exchange(0); signal != 0) {
        std::signal(signal, earlierHandlers[signal]);
        std::raise(signal);
    }
}

void onStop(int signal) {
    // Windows forgets a handler when it calls it.
    std::signal(signal, onStop);
    heldSignal = signal;
    if (holders == 0)
        deliverHeldSignal();
}

void intercept(int signal) {
    earlierHandlers[signal] = std::signal(signal, onStop);
    if (earlierHandlers[signal] == SIG_IGN) // as under nohup
        std::signal(signal, SIG_IGN);
}

void onRequest(int signal) {
    requested = true;
    std::signal(signal, handlersBeforeRequest[signal]);
}

} // namespace

void stopOnlyBetweenWrites() {
    for (const int signal : kStops)
        intercept(signal);
    interceptOtherStops(intercept);
}

StopsHeld::StopsHeld() {
    ++holders;
}

StopsHeld::~StopsHeld() {
    if (--holders == 0)
        deliverHeldSignal();
}

bool StopsHeld::stopIsDue() {
    return heldSignal != 0;
}

StopRequest::StopRequest() {
    requested = false;
    for (const int signal : kStops)
        handlersBeforeRequest[signal] = std::signal(signal, onRequest);
}

StopRequest::~StopRequest() {
    for (const int signal : kStops)
        std::signal(signal, handlersBeforeRequest[signal]);
}

bool StopRequest::isMade() {
    return requested;
}

void explainTermination(const char* line, int status) {
    terminationLine = line;
    terminationStatus = status;
    std::signal(SIGTERM, [](int) {
        writeToStandardError(terminationLine);
        std::_Exit(terminationStatus);
    });
}

} // namespace q3kiln
