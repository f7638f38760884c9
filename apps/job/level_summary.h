#pragma once

#include "apps/job/report.h"
#include "q3kiln/bsp/level.h"

#include <string>
#include <vector>

namespace q3kiln {

/// Whether the level holds lightmaps or a lightgrid.
bool isLit(const Level& level);

LevelFacts levelFacts(const Level& level, const std::string& name);
std::vector<Count> levelCounts(const Level& level);

} // namespace q3kiln
