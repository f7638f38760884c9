#pragma once

#include "q3kiln/bsp/vis/vis.h"
#include "q3kiln/light/light.h"

namespace q3kiln {

struct Job;

/// Runs the two long stages. This class does so in this process; a Leader spreads them over ranks.
class StageRunner {
public:
    /// It has no state.
    static StageRunner& local();

    virtual ~StageRunner() = default;
    virtual Visibility vis(const Level& level, const Assets& assets, const VisOptions& options, Job& job);
    virtual Baked light(Level level, const Assets& assets, const LightOptions& options, Job& job);
};

} // namespace q3kiln
