#pragma once

#include "apps/job/report.h"
#include "apps/job/requests.h"
#include "apps/job/stage_runner.h"
#include "apps/job/stopwatch.h"
#include "q3kiln/core/diagnostics.h"

#include <span>

namespace q3kiln {

/// What a command works with, and what it has done so far.
struct Job {
    AssetOptions assets; ///< with the folders that the user named
    ProjectChoice project;
    RequestOver requestOver;
    bool fixBotFile = false;
    int threads = 0; ///< as the user asked
    StageRunner* runner = &StageRunner::local();
    Diagnostics diagnostics;
    Report report;
    /// Shows the user a result of a command that goes on running.
    std::function<void(const Report&)> announce;
    /// Gets the path from the outside of a map that leaks, once its leak file is written.
    std::function<void(std::span<const DVec3>)> onLeak;
    std::vector<std::string> stageWords; ///< as Invocation has them
    Stopwatch sinceStart;
    Stopwatch sinceLastStage;
};

void beginCommand(Job& job, const char* command, const std::filesystem::path& input);

/// Reports the time since the last stage ended as that of `stage`.
void endStage(Job& job, const char* stage);

/// Runs `work`, and records in `report` what it throws.
void attempt(Report& report, const std::function<void()>& work);

} // namespace q3kiln
