#pragma once

#include "bsp/lights/level_lights.h"
#include "light/baker/layers/shadow_edges.h"
#include "q3kiln/light/light_options.h"

namespace q3kiln {

constexpr std::size_t kMaxShadowMaps = 32;

/// The lights that the options and the level's keys choose. Warns of a name that no light has.
/// Any past kMaxShadowMaps are left out, with a warning too.
std::vector<ShadowLight> shadowLights(const LevelLights& lights, const LightOptions& options, const Solids& solids,
                                      Diagnostics& diagnostics);

} // namespace q3kiln
