#include "apps/crew.h"

#include "apps/commands.h"

namespace q3kiln {

Crew& Crew::local() {
    static Crew crew;
    return crew;
}

Visibility Crew::vis(const Level& level, const Assets& assets, const VisOptions& options, Job& job) {
    return computeVisibility(level, assets, options, job.diagnostics);
}

Baked Crew::light(Level level, const Assets& assets, const LightOptions& options, Job& job) {
    return bakeLight(std::move(level), assets, options, job.diagnostics);
}

} // namespace q3kiln
