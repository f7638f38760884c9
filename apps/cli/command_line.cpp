#include "apps/cli/command_line.h"

#include "apps/cli/console.h"
#include "apps/cli/native/native_form.h"
#include "apps/cli/q3map2/monitor.h"
#include "apps/cli/q3map2/q3map2_form.h"
#include "apps/commands/commands.h"
#include "core/parallel.h"

#include <algorithm>
#include <ostream>

namespace q3kiln {
namespace {

/// Tells the user how it ended, and returns the exit status.
int conclude(const Report& report, const CommonOptions& common, std::ostream& out, Console& console) {
    if (report.announced)
        return kExitDone;
    if (report.failure)
        console.printError(*report.failure);
    if (common.json)
        out << reportJson(report) << '\n';
    else if (!report.failure && (!common.quiet || (report.outputs.empty() && !report.rebuild)))
        out << reportText(report);
    out.flush();
    if (!report.failure)
        return kExitDone;
    return report.failure->badUsage ? kExitBadUsage : kExitFailed;
}

Report runRequest(const Request& request, const Invocation& invocation, std::ostream& out, Console& console,
                  const q3map2::Monitor& monitor, StageRunner* runner) {
    Job job{.assets = invocation.common.assets,
            .project = invocation.common.project,
            .requestOver = invocation.requestOver,
            .fixBotFile = invocation.common.fixBotFile};
    job.stageWords = invocation.stageWords;
    job.threads = invocation.common.threads;
    if (runner != nullptr)
        job.runner = runner;
    job.diagnostics.onMessage = [&](const Message& message) {
        console.print(message);
        monitor.tell(message);
    };
    job.diagnostics.onProgress = [&](const ProgressReport& progress) {
        console.show(progress);
        monitor.tell(progress);
    };
    job.onLeak = [&](std::span<const DVec3> path) { monitor.tellOfLeak(path); };
    job.announce = [&](const Report& report) { conclude(report, invocation.common, out, console); };
    for (const std::string& warning : invocation.warnings)
        job.diagnostics.warn(warning);
    attempt(job.report, [&] { withThreads(invocation.common.threads, [&] { run(request, job); }); });
    job.report.messages = job.diagnostics.messages();
    job.report.totalSeconds = job.sinceStart.seconds();
    monitor.tell(job.report);
    return std::move(job.report);
}

} // namespace

int runCommandLine(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err, bool errIsTerminal,
                   StageRunner* runner) {
    const q3map2::Monitor monitor(isQ3map2Form(arguments) ? arguments : std::vector<std::string>{});
    Invocation invocation;
    Report parsing;
    attempt(parsing,
            [&] { invocation = isQ3map2Form(arguments) ? parseQ3map2Form(arguments) : parseNativeForm(arguments); });
    Console console(err, errIsTerminal, invocation.common.quiet);
    if (!monitor.problem().empty())
        invocation.warnings.push_back(monitor.problem());
    if (parsing.failure) {
        monitor.tell(parsing);
        // A caller that asked for JSON gets it even when the rest of its line makes no sense.
        invocation.common.json = std::ranges::count(arguments, "--json") > 0;
        return conclude(parsing, invocation.common, out, console);
    }

    out << invocation.help;
    int status = kExitDone;
    for (const Request& request : invocation.requests)
        status = std::max(status, conclude(runRequest(request, invocation, out, console, monitor, runner),
                                           invocation.common, out, console));
    if (out.flush())
        return status;
    console.printError({.text = "cannot write to standard output"});
    return std::max<int>(status, kExitFailed);
}

} // namespace q3kiln
