#pragma once

#include "q3kiln/bsp/map/map.h"

namespace q3kiln {

/// Turns TrenchBroom's _tb_ keys into Map::groups and each place's `group`, removes the keys, and removes what is in
/// an editor layer marked omit-from-export. Worldspawn must be first. Throws Error if groups nest deeper than
/// kMaxGroupDepth.
void resolveGroups(Map& map, Diagnostics& diagnostics);

} // namespace q3kiln
