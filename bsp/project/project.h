#pragma once

#include "bsp/lights/light_classes.h"
#include "bsp/project/project_choice.h"
#include "q3kiln/bsp/assets/assets.h"

#include <map>

namespace q3kiln {

/// A flag that a project file gives a default for. Only the programs know which flags there are.
struct DefaultFlag {
    std::string name; ///< without the dashes
    std::vector<std::string> values;
    int line = 0;
    bool operator==(const DefaultFlag&) const = default;
};

/// What a map needs from the project around it.
struct Project {
    Dialect dialect = Dialect::Quake3;
    std::string reason; ///< why that dialect, worded to follow "because"
    /// The folder of the project file, of project.godot or of Cargo.toml, or the game's. Empty if none was found.
    std::filesystem::path root;
    std::optional<double> unitsPerMetre;               ///< if it is not the dialect's
    std::vector<std::filesystem::path> textureFolders; ///< those that the project file names
    std::vector<LightClass> lightClasses;
    std::filesystem::path file; ///< the project file; empty if there is none
    std::vector<DefaultFlag> flags;
    std::map<std::string, std::string> scenes; ///< as ExportOptions::entityScenes
    bool operator==(const Project&) const = default;
};

/// The dialect is the one asked for, or else the project file's, that of the key _dialect, or the one that the evidence
/// favours. A note says which, unless the map is plainly for Quake 3. Throws Error for a wrong project file.
Project findProject(const Map& map, const std::filesystem::path& mapFile, const ProjectChoice& asked,
                    Diagnostics& diagnostics);

/// The project of a BSP. Its dialect is always the one that `worldspawn` names, since that is how it was compiled.
Project findProject(const Entity& worldspawn, const std::filesystem::path& bspFile, const ProjectChoice& asked);

} // namespace q3kiln
