#pragma once

#include "bsp/project/project.h"
#include "q3kiln/bsp/map/map.h"

namespace q3kiln {

/// Copies into worldspawn what the editor's keys say of where textures lie, so that a BSP can find them again.
void noteTextureSources(Map& map);

/// `options` with the project's dialect, and with the game folders, texture folders and WADs that a map or a BSP draws
/// on. Those that are not where `worldspawn` says are looked for in the project and in the options' folders, by their
/// own names and by `textures`, the names on the faces.
AssetOptions withProjectAssets(AssetOptions options, const Project& project, const std::filesystem::path& mapOrBsp,
                               const Entity& worldspawn, Diagnostics& diagnostics,
                               const std::vector<std::string>& textures = {});

/// The same for a map, translated or not, with the names on its faces.
AssetOptions withProjectAssets(AssetOptions options, const Project& project, const std::filesystem::path& mapFile,
                               const Map& map, Diagnostics& diagnostics);

} // namespace q3kiln
