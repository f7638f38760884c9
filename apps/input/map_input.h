#pragma once

#include "bsp/map/map_limits.h"
#include "q3kiln/bsp/map/map.h"
#include "q3kiln/core/files.h"

namespace q3kiln {

/// A file over kMaxMapBytes is refused before it is read.
inline Map readMap(const std::filesystem::path& file, Diagnostics& diagnostics) {
    return parseMap(readFile(file, kMaxMapBytes), pathText(file), diagnostics);
}

} // namespace q3kiln
