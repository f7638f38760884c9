#pragma once

#include "light/baker/charts/layout.h"
#include "light/baker/direct/direct.h"

namespace q3kiln {

/// For each receiver, in x: the share of its hemisphere, weighted by the cosine, that is open for `distance`.
/// The sky is open. Only the team's leader gets it whole.
std::vector<Vec3> traceOpenness(const Layout& layout, float distance, const BakeJob& job);

} // namespace q3kiln
