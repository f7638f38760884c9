#pragma once

#include "q3kiln/bsp/entity.h"

#include <string>
#include <string_view>
#include <vector>

namespace q3kiln {

// What Quake 3's game code can take for one entity. Beyond them it cuts the text short or stops.
constexpr std::size_t kEngineTokenBytes = 1023;
constexpr std::size_t kEngineEntityKeys = 64;
constexpr std::size_t kEngineEntityBytes = 4096; ///< counting a NUL after each key and value

/// The entity as the entity lump can hold it: " becomes ', a line break becomes \n, a leading } becomes ), long
/// texts are cut, and keys past the limits are left out, last of all those that place and link it.
Entity engineSafe(const Entity& entity);

/// The lump's text, with its NUL. The entities must be engineSafe.
std::string encodeEntities(const std::vector<Entity>& entities);

/// Throws Error, naming `file`, unless the text is a list of entities that starts with worldspawn.
std::vector<Entity> decodeEntities(std::string_view text, const std::string& file);

} // namespace q3kiln
