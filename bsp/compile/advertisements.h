#pragma once

#include "q3kiln/bsp/map/map.h"

namespace q3kiln {

/// Adds Quake Live's lump, with a record for each advertisement entity. Throws Error unless each is just one patch.
void addAdvertisements(Level& level, const Map& map);

} // namespace q3kiln
