#pragma once

#include "q3kiln/apps/report.h"
#include "q3kiln/apps/requests.h"
#include "q3kiln/apps/stopwatch.h"
#include "q3kiln/core/diagnostics.h"

namespace q3kiln {

/// What a command works with, and what it has done so far.
struct Job {
    AssetOptions assets; ///< with the folders that the user named
    bool fixBotFile = false;
    Diagnostics diagnostics;
    Report report;
    Stopwatch sinceStart;
    Stopwatch sinceLastStage;
};

/// Does what `request` asks, from reading to writing. Throws Error or UsageError.
void run(const Request& request, Job& job);

} // namespace q3kiln
