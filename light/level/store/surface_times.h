#pragma once

#include "light/baker/work/meter.h"
#include "light/level/scene/level_scene.h"
#include "q3kiln/light/bake_times.h"

namespace q3kiln {

/// Surface n of the scene has become those from firstPart[n] up to firstPart[n + 1] of `lit`.
BakeTimes surfaceTimes(const Meter& meter, std::span<const Receiver> receivers, const LevelScene& described,
                       const Level& lit, const std::vector<int>& firstPart);

} // namespace q3kiln
