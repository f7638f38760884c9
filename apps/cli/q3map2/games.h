#pragma once

#include "apps/job/requests.h"
#include "bsp/games/games.h"

#include <filesystem>
#include <string>
#include <vector>

namespace q3kiln::q3map2 {

/// Sets q3map2's defaults for `game` where they differ from the native ones.
void applyDefaults(const GameProfile& game, CompileSettings& compile, LightOptions& light);

/// The -fs_* options.
struct SearchPaths {
    std::vector<std::filesystem::path> basePaths;
    std::vector<std::string> mods;
    std::string baseFolder;
    std::filesystem::path homePath; ///< if empty, home / homeFolder
    std::filesystem::path home;
    std::string homeFolder;
    std::vector<std::filesystem::path> pakPaths;
    bool withInstallation = true;
    bool withHome = true;
    bool guessesInstallation = true;
};

/// The base paths that exist or, with none named, the nearest folder above `file` that holds the game.
std::vector<std::filesystem::path> installations(const SearchPaths& paths, const std::filesystem::path& file,
                                                 std::vector<std::string>& warnings);

/// The folders that exist, in the engine's order: mods before the base game, home before the installation.
std::vector<std::filesystem::path> gameFolders(const SearchPaths& paths, const std::filesystem::path& file,
                                               std::vector<std::string>& warnings);

} // namespace q3kiln::q3map2
