#pragma once

#include "q3kiln/bsp/dialect.h"

#include <filesystem>
#include <map>
#include <optional>
#include <set>

namespace q3kiln {

/// What the files of a game engine's project say of a map inside it.
struct EngineProject {
    enum class Kind { None, Godot, Bevy, Unity };
    Kind kind = Kind::None;
    std::filesystem::path root;
    std::set<Dialect> importers;      ///< those among its addons or dependencies
    std::set<Dialect> enabled;        ///< those that project.godot turns on
    std::optional<Dialect> loadedBy;  ///< the importer of a scene that names the map
    std::map<Dialect, double> scales; ///< in units a metre, where the project sets an importer's
};

/// The nearest project above `file`, without what its scenes say.
EngineProject findEngineRoot(const std::filesystem::path& file);

/// Never fails: a file that cannot be read says nothing.
EngineProject findEngineProject(const std::filesystem::path& mapFile);

} // namespace q3kiln
