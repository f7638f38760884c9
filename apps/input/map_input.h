#pragma once

#include "bsp/map/map_limits.h"
#include "bsp/map/parse_map.h"
#include "light/settings/light_settings.h"
#include "q3kiln/core/files.h"

namespace q3kiln {

/// A file over kMaxMapBytes is refused before it is read.
inline Map readMap(const std::filesystem::path& file, Diagnostics& diagnostics) {
    return parseMap(readFile(file, kMaxMapBytes), pathText(file), lightSettingKeys(), diagnostics);
}

} // namespace q3kiln
