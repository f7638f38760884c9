#pragma once

#include "light/charts/layout.h"
#include "light/solve/direct.h"

namespace q3kiln {

/// For each receiver, in x: the share of its hemisphere, weighted by the cosine, that is open for the job's occlusion
/// distance. The sky is open. Only the team's leader gets it whole.
std::vector<Vec3> traceOpenness(const Layout& layout, const BakeJob& job);

} // namespace q3kiln
