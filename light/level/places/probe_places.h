#pragma once

#include "bsp/level/baked_layers.h"
#include "light/level/scene/level_scene.h"

namespace q3kiln {

constexpr std::size_t kMaxProbes = std::size_t{1} << 20;

/// The probes of the grid and those above floors, with their walls but no light.
/// Throws Error if the floors would take more than kMaxProbes.
std::vector<ProbeSet> placeProbes(const Level& level, const LevelScene& described, float floorSpacing);

/// Of all the probes, set after set.
std::vector<Vec3> positionsOf(const std::vector<ProbeSet>& sets);

} // namespace q3kiln
