#pragma once

#include "q3kiln/bsp/level.h"
#include "q3kiln/bsp/lighting.h"
#include "q3kiln/core/diagnostics.h"
#include "q3kiln/light/light_options.h"

namespace q3kiln {

/// The stored level that the engine shows as white.
constexpr float kShownAsWhite = 64;

/// Paints a lit level's pages, and their unclamped twins, for the kinds of DebugLight that follow from its lightmap
/// coordinates alone: density, errors and unused texels. Any other kind changes nothing.
void paintFalseColour(Level& level, Lighting& lighting, DebugLight kind, Diagnostics& diagnostics);

} // namespace q3kiln
