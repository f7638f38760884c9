#pragma once

#include "bsp/lights/level_lights.h"
#include "bsp/settings/key.h"

// The light of Quake and Quake 2 as ericw-tools gives it, and of Half-Life as Valve's qrad does.

namespace q3kiln {

/// Quake, Quake 2, and an engine project that says _ericw.
bool isLitByEricw(const Entity& worldspawn);

/// Adds the lights of the entities and of worldspawn, and sets the limits and the law of bounce. Any dialect but
/// Quake 2 and Half-Life is read as Quake. In Quake 2, the glowing surfaces among `lights` get that game's law.
void addQuakeLights(const Level& level, const Assets& assets, const LightReadOptions& options, Dialect dialect,
                    LevelLights& lights, Diagnostics& diagnostics);

/// What the worldspawn of a Quake or Quake 2 map says of a bake, in keys that Quake 3 does not have.
struct QuakeBakeKeys {
    std::optional<int> bounces;
    std::optional<float> bounceColour;
    bool dirt = false;
};
QuakeBakeKeys quakeBakeKeys(const Entity& worldspawn);

/// Whether a Quake or Quake 2 level has no dirt as a whole, but some of its lights ask for it.
bool hasDirtOnlyOnSomeLights(const Level& level);

/// The lines of a lights.rad, as keys: a texture, and its light as _light has it. Of two lines for one texture, the
/// later wins. Throws Error, naming `name`, for a line that is neither that nor a comment, or past
/// kMaxTextureLightBytes.
Entity parseTextureLights(std::string_view text, const std::string& name);
constexpr std::size_t kMaxTextureLightBytes = 128 << 10;

// Each table stands in the file that reads it.

std::span<const Key> quakeWorldKeys();
std::span<const Key> quakeLightKeys();
std::span<const Key> halfLifeLightKeys();

} // namespace q3kiln
