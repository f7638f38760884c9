#pragma once

#include "bsp/project/engine_project.h"
#include "q3kiln/bsp/map/map.h"

namespace q3kiln {

struct Verdict {
    Dialect dialect = Dialect::Quake3;
    std::string reason;     ///< worded to follow "because"
    bool contested = false; ///< another dialect had evidence that would have been enough alone
};

/// Weighs the map's header, keys, classes and textures, and the files around it. Without clear evidence it is Quake 3.
Verdict detectDialect(const Map& map, const std::filesystem::path& mapFile, const EngineProject& engine);

/// A game whose name in a map's header settles the dialect.
struct KnownGame {
    std::string_view names; ///< patterns, in lower case and without spaces or hyphens, separated by spaces
    Dialect dialect;
    std::optional<double> unitsPerMetre;
    std::string_view noLight; ///< a class that is not the light that it seems
};

/// Null for a map with no header, or with a game of its project's own.
const KnownGame* knownGameOf(const Map& map);

} // namespace q3kiln
