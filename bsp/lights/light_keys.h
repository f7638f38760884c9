#pragma once

#include "bsp/settings/key.h"

// The keys that say what light there is. Each table stands in the file that reads it.

namespace q3kiln {

constexpr Range kAnyAmount{0, 1e6};

/// Of a light, in entity_lights.cpp.
std::span<const Key> lightKeys();
/// Of a light or, as the default for all of them, of worldspawn, in light_parts.cpp.
std::span<const Key> softShadowKeys();
/// Of worldspawn, in level_lights.cpp.
std::span<const Key> worldLightKeys();

/// Of a light of an engine project, in engine_lights.cpp.
std::span<const Key> engineLightKeys();

/// As the mapper wrote it.
DVec3 colourOfLight(const Entity& light);

} // namespace q3kiln
