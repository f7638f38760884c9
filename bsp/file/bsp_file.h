#pragma once

#include "q3kiln/bsp/level.h"
#include "q3kiln/core/diagnostics.h"

#include <string>
#include <string_view>

namespace q3kiln {

/// Throws Error, naming `file` and what was found, unless `bytes` make a Level that keeps its contract.
/// What the engine tolerates (a grid of the wrong size, a lightmap index past the last page) is mended.
Level decodeBsp(std::string_view bytes, const std::string& file, Diagnostics& diagnostics);

/// The file for `level.format`. Level::source and the surfaces' settings go into a versioned BSPX lump.
std::string encodeBsp(const Level& level);

} // namespace q3kiln
