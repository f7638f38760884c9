#pragma once

#include "bsp/file/baked_layers.h"
#include "light/solve/direct.h"

namespace q3kiln {

constexpr std::size_t kMaxProbes = std::size_t{1} << 20;

/// The probes of the grid and those above floors, with their walls but no light.
/// Throws Error if the floors would take more than kMaxProbes.
std::vector<ProbeSet> placeProbes(const BakeScene& scene, float floorSpacing);

} // namespace q3kiln
