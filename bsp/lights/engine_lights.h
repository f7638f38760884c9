#pragma once

#include "bsp/lights/light_parts.h"

namespace q3kiln {

// Lights that a Godot or a Bevy project would make of its entities. They add up linearly, and 64 shows a texture
// unchanged.

/// Sets how the level's light bounces and is stored, and turns what worldspawn has given it so far to linear light.
void makeLinear(LevelLights& lights);

/// Whether a key of the entity shows that it is in Godot's or Bevy's units.
bool hasEngineUnits(const Entity& entity);

std::vector<LightSource> readEngineLights(const Level& level, const LightDefaults& defaults,
                                          const SourceOptions& options, Diagnostics& diagnostics);

} // namespace q3kiln
