#pragma once

#include "bsp/project/project.h"

namespace q3kiln {

/// Restates what the dialect's brush classes, their keys and its face flags mean, in the classes, keys and shaders that
/// the compiler knows. Takes in the brushes of each misc_external_map. A Quake 3 map is left alone.
void translateSolids(Map& map, const Project& project, const Assets& assets, Diagnostics& diagnostics);

} // namespace q3kiln
