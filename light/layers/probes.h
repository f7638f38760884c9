#pragma once

#include "bsp/file/baked_layers.h"
#include "light/solve/grid.h"

namespace q3kiln {

/// Places a level's probes once, and lights them as the points of the grid are lit.
class ProbeSolver {
public:
    /// The job's scene must outlive it.
    ProbeSolver(const BakeJob& job, Lifetime lifetime);

    /// With every style switched on. Only the team's leader gets their light whole.
    std::vector<ProbeSet> solve(const Solution& solution, const BakeJob& job);
    GridSolver& points() { return solver_; }
    const GridSolver& points() const { return solver_; }

private:
    std::vector<ProbeSet> sets_;
    GridSolver solver_;
};

} // namespace q3kiln
