#pragma once

#include "bsp/lights/level_lights.h"

namespace q3kiln {

/// Whether no source, no ambient light and no floor would lift the level above black.
bool isDark(const Level& level, const LevelLights& lights);

/// A sun and a sky if the level is open to them, and a fill that is softer in corners. Says so in a note.
void addDefaultLight(const Level& level, const Assets& assets, LevelLights& lights, Diagnostics& diagnostics);

} // namespace q3kiln
