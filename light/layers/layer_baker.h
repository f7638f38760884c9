#pragma once

#include "light/layers/probes.h"
#include "light/layers/shadow_map.h"
#include "light/store/pages.h"

namespace q3kiln {

/// Bakes the separate layers and the probes that are asked for, if any. Between bakes of one layout with the same
/// options, it keeps what does not depend on the lights, and the shadow maps of those that have not moved.
class LayerBaker {
public:
    /// All that takes rays. Every member of the job's team calls it.
    void trace(const Layout& layout, const Solution& solution, const Assets& assets, const BakeJob& job,
               Lifetime lifetime);

    /// Draws the layers where `pages` has just drawn the whole light.
    void draw(const Layout& layout, const ChartLookups& lookups, const Solution& solution, const Encoded& encoded,
              const PageMaker& pages, const BakeJob& job);

    /// Gives them to the level, which must have its final surfaces, in place of any that it had.
    void store(Level& level);

    /// As GridSolver has them, for the probes.
    void forgetLots();
    bool strayed() const { return probes_ && probes_->points().strayed(); }

private:
    std::vector<Vec3> openness_;
    std::vector<ShadowMap> shadows_;
    std::optional<ProbeSolver> probes_;
    BakedLayers baked_;
};

} // namespace q3kiln
