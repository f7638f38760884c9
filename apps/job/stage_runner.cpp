#include "apps/job/stage_runner.h"

#include "apps/job/job.h"

namespace q3kiln {

StageRunner& StageRunner::local() {
    static StageRunner runner;
    return runner;
}

Visibility StageRunner::vis(const Level& level, const Assets& assets, const VisOptions& options, Job& job) {
    return computeVisibility(level, assets, options, job.diagnostics);
}

Baked StageRunner::light(Level level, const Assets& assets, const LightOptions& options, Job& job) {
    return bakeLight(std::move(level), assets, options, job.diagnostics);
}

} // namespace q3kiln
