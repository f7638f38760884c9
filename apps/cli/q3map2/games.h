#pragma once

#include "apps/job/requests.h"

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace q3kiln::q3map2 {

/// What `-game NAME` selects: where the game keeps its files, and the defaults that it changes.
struct GameProfile {
    std::string_view name;
    std::string_view baseFolder;
    std::string_view homeFolder; ///< below the user's home, on Unix
    std::string_view scriptFolder = "scripts";
    BspFormat format = BspFormat::Ibsp46;
    /// The game has surfaceparms of its own, which q3kiln does not know.
    bool ownSurfaceParms = false;
    int mostVertices = 64; ///< in a lightmapped surface
    bool keepLights = false;
    bool styles = true;
    bool patchShadows = false;
    Deluxe deluxe = Deluxe::Off;
    bool srgb = false; ///< light, textures and colours
    bool halfLambert = false;
    bool linearLights = false;
    float gamma = 1;
    float exposure = 0;
    float gridScale = 1;
    float gridAmbientScale = 1;
};

/// The first is the default.
std::span<const GameProfile> gameProfiles();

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
};

/// The folders that exist, in the engine's order: mods before the base game, home before the installation.
/// With no base path, the nearest folder above `file` that holds the game is used.
std::vector<std::filesystem::path> gameFolders(const SearchPaths& paths, const std::filesystem::path& file,
                                               std::vector<std::string>& warnings);

} // namespace q3kiln::q3map2
