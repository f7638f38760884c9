#pragma once

#include "q3kiln/bsp/map/map.h"

#include <filesystem>

namespace q3kiln {

constexpr std::size_t kMaxExternalMapBytes = std::size_t{1} << 27; ///< of all the files together
constexpr std::size_t kMaxExternalFaces = 1 << 21;                 ///< of all the copies together

/// Turns each misc_external_map into a brush entity, with every brush of the file that it names, from the map's folder
/// or from `root`. That file's point entities are ignored, so the depth is 1. A file that is missing or damaged costs
/// one warning. Throws Error past kMaxExternalFaces.
void takeInExternalMaps(Map& map, const std::filesystem::path& root, Diagnostics& diagnostics);

} // namespace q3kiln
