#pragma once

#include "bsp/lights/light_classes.h"
#include "q3kiln/bsp/assets/assets.h"

namespace q3kiln {

/// What a map needs from the project around it.
struct Project {
    Dialect dialect = Dialect::Quake3;
    std::string reason; ///< why that dialect, worded to follow "because"
    /// The folder of the project file, of project.godot or of Cargo.toml, or the game's. Empty if none was found.
    std::filesystem::path root;
    std::optional<double> unitsPerMetre;               ///< if it is not the dialect's
    std::vector<std::filesystem::path> textureFolders; ///< those that the project file names
    std::vector<LightClass> lightClasses;
};

} // namespace q3kiln
