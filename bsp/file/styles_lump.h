#pragma once

#include "q3kiln/bsp/level.h"

#include <map>

namespace q3kiln::bsp_file {

// A script's images lose whatever is brighter than the screen, and no script can style vertex light. So an extra lump
// keeps the styled light as it was baked.

/// A style's light, laid out as the steady light is. By the steady light's page, and the style.
using StylePages = std::map<std::pair<int, int>, Image>;

/// Keeps the styled light of the level's surfaces, if it has any, among its extra lumps.
void storeStyles(const StylePages& pages, Level& level);

/// Removes that lump from the level, and returns its bytes; empty if there is none.
std::string takeStylesLump(Level& level);

/// Gives the surfaces their styled light back. Throws Error, naming `file`, if `lump` is damaged.
void restoreStyles(std::string_view lump, Level& level, const std::string& file);

} // namespace q3kiln::bsp_file
