#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"

#include <map>

namespace q3kiln {

struct NeededFiles {
    std::map<std::string, std::string> files; ///< their bytes, by their paths in the game
    std::set<std::string> missing;
};

/// What the engine loads for the level `name`, as its BSP is stored: scripts, images, videos, sounds and models, and
/// the level's picture, arena and minimap. A file that comes from one of `stockPacks`, or is the same there, is left
/// out; those are patterns for the packs that every player has.
NeededFiles neededFiles(const Level& level, const std::string& name, const Assets& assets,
                        const std::vector<std::string>& stockPacks);

} // namespace q3kiln
