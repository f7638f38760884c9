#pragma once

#include "bsp/settings/key.h"
#include "q3kiln/bsp/map/map.h"

namespace q3kiln {

/// It checks the numbers of `moreKeys` too, which a later stage reads.
Map parseMap(std::string_view text, const std::string& file, std::span<const Key> moreKeys, Diagnostics& diagnostics);

} // namespace q3kiln
