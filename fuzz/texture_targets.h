#pragma once

#include "q3kiln/core/diagnostics.h"

#include <string_view>

namespace q3kiln::fuzz {

// Each is a Target::run. Damaged assets cost a warning, so any warning counts as a refusal.

/// Both open the archive, and show every texture in it.
bool runWad(std::string_view input, Diagnostics& diagnostics);
bool runPak(std::string_view input, Diagnostics& diagnostics);
bool runWal(std::string_view input, Diagnostics& diagnostics);
/// Reads it as a Godot material and as a Bevy one.
bool runMaterial(std::string_view input, Diagnostics& diagnostics);

} // namespace q3kiln::fuzz
