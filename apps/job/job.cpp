#include "apps/job/job.h"

#include "apps/job/usage_error.h"
#include "q3kiln/core/files.h"

namespace q3kiln {

void beginCommand(Job& job, const char* command, const std::filesystem::path& input) {
    job.report.command = command;
    job.report.input = pathText(input);
}

void endStage(Job& job, const char* stage) {
    job.report.stageSeconds.emplace_back(stage, job.sinceLastStage.seconds());
    job.sinceLastStage = {};
}

void attempt(Report& report, const std::function<void()>& work) {
    try {
        work();
    } catch (const UsageError& error) {
        report.failure = Failure{.badUsage = true, .text = error.what()};
    } catch (const Error& error) {
        report.failure = Failure{.text = error.text(), .where = error.where()};
    } catch (const std::bad_alloc&) {
        report.failure = Failure{.text = "out of memory; a larger sample size needs less"};
    } catch (const std::exception& error) {
        report.failure = Failure{.text = error.what()};
    }
}

} // namespace q3kiln
