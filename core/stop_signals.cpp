#include "core/stop_signals.h"

#include <atomic>
#include <csignal>

namespace q3kiln {
namespace {

// Signals belong to the whole process, and a handler can reach nothing else.
std::atomic<int> holders = 0;
std::atomic<int> heldSignal = 0;
std::atomic<void (*)(int)> earlierHandlers[NSIG];

void deliverHeldSignal() {
    if (const int signal = heldSignal.exchange(0); signal != 0) {
        std::signal(signal, earlierHandlers[signal]);
        std::raise(signal);
    }
}

void onStop(int signal) {
    heldSignal = signal;
    if (holders == 0)
        deliverHeldSignal();
}

void intercept(int signal) {
    earlierHandlers[signal] = std::signal(signal, onStop);
    if (earlierHandlers[signal] == SIG_IGN) // as under nohup
        std::signal(signal, SIG_IGN);
}

} // namespace

void stopOnlyBetweenWrites() {
    intercept(SIGINT);
    intercept(SIGTERM);
#ifndef _WIN32
    intercept(SIGHUP);
    std::signal(SIGXFSZ, SIG_IGN);
#endif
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

} // namespace q3kiln
