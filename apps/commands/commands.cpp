#include "apps/commands/commands.h"

#include "apps/trenchbroom/setup.h"
#include "apps/viewer/server/run_viewer.h"

namespace q3kiln {
namespace {

void runCommand(const ViewRequest& request, Job& job) {
    beginCommand(job, "view", request.input);
    runView(request, job);
}

void runCommand(const SetupRequest& request, Job& job) {
    beginCommand(job, "setup", request.dataFolder);
    setUpTrenchBroom(request, job);
    endStage(job, "write");
}

} // namespace

void run(const Request& request, Job& job) {
    std::visit([&](const auto& command) { runCommand(command, job); }, request);
}

} // namespace q3kiln
