#pragma once

#include "apps/crew.h"
#include "apps/report.h"
#include "apps/requests.h"
#include "apps/stopwatch.h"
#include "q3kiln/core/diagnostics.h"

namespace q3kiln {

/// What a command works with, and what it has done so far.
struct Job {
    AssetOptions assets; ///< with the folders that the user named
    bool fixBotFile = false;
    int threads = 0; ///< as the user asked
    Crew* crew = &Crew::local();
    Diagnostics diagnostics;
    Report report;
    /// Shows the user a result of a command that goes on running.
    std::function<void(const Report&)> announce;
    Stopwatch sinceStart;
    Stopwatch sinceLastStage;
};

/// Reports the time since the last stage ended as that of `stage`.
void endStage(Job& job, const char* stage);

/// Runs `work`, and records in `report` what it throws.
void attempt(Report& report, const std::function<void()>& work);

/// Does what `request` asks, from reading to writing. Throws Error or UsageError.
void run(const Request& request, Job& job);

} // namespace q3kiln
