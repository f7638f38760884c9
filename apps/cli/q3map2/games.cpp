#include "apps/cli/q3map2/games.h"

#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln::q3map2 {
namespace {

using Path = std::filesystem::path;

constexpr GameProfile kGames[] = {
    {.name = "quake3", .baseFolder = "baseq3", .homeFolder = ".q3a"},
    {.name = "openarena", .baseFolder = "baseoa", .homeFolder = ".openarena"},
    {.name = "oa", .baseFolder = "baseoa", .homeFolder = ".openarena"},
    {.name = "quakelive", .baseFolder = "baseq3", .homeFolder = ".quakelive", .format = BspFormat::Ibsp47},
    {.name = "nexuiz",
     .baseFolder = "data",
     .homeFolder = ".nexuiz",
     .mostVertices = 999,
     .keepLights = true,
     .styles = false},
    {.name = "xonotic",
     .baseFolder = "data",
     .homeFolder = ".xonotic",
     .mostVertices = 999,
     .keepLights = true,
     .styles = false,
     .patchShadows = true,
     .deluxe = Deluxe::WorldSpace,
     .srgb = true},
    {.name = "unvanquished",
     .baseFolder = "pkg",
     .homeFolder = ".local/share/unvanquished",
     .mostVertices = 999,
     .keepLights = true},
    {.name = "qfusion",
     .baseFolder = "base",
     .homeFolder = ".qfusion",
     .format = BspFormat::Fbsp,
     .mostVertices = 999,
     .keepLights = true,
     .styles = false,
     .patchShadows = true,
     .deluxe = Deluxe::WorldSpace,
     .srgb = true,
     .halfLambert = true},
    {.name = "tremulous", .baseFolder = "base", .homeFolder = ".tremulous"},
    {.name = "darkplaces",
     .baseFolder = "id1",
     .homeFolder = ".darkplaces",
     .mostVertices = 999,
     .keepLights = true,
     .styles = false,
     .exposure = 200,
     .gridScale = 0.3F,
     .gridAmbientScale = 0.6F},
    {.name = "dq",
     .baseFolder = "basedq",
     .homeFolder = ".dq",
     .keepLights = true,
     .styles = false,
     .patchShadows = true,
     .deluxe = Deluxe::TangentSpace,
     .gamma = 1.2F,
     .exposure = 200,
     .gridScale = 0.3F,
     .gridAmbientScale = 0.6F},
    {.name = "prophecy",
     .baseFolder = "base",
     .homeFolder = ".prophecy",
     .keepLights = true,
     .styles = false,
     .patchShadows = true,
     .deluxe = Deluxe::WorldSpace,
     .exposure = 200,
     .gridScale = 0.4F,
     .gridAmbientScale = 0.6F},
    {.name = "reaction", .baseFolder = "Boomstick", .homeFolder = ".Reaction", .ownSurfaceParms = true},
    {.name = "ef", .baseFolder = "baseef", .homeFolder = ".ef", .ownSurfaceParms = true},
    {.name = "wolf",
     .baseFolder = "main",
     .homeFolder = ".wolf",
     .format = BspFormat::Ibsp47,
     .ownSurfaceParms = true,
     .linearLights = true},
    {.name = "et",
     .baseFolder = "etmain",
     .homeFolder = ".etwolf",
     .format = BspFormat::Ibsp47,
     .ownSurfaceParms = true,
     .linearLights = true},
    {.name = "sof2",
     .baseFolder = "base",
     .homeFolder = ".sof2",
     .scriptFolder = "shaders",
     .format = BspFormat::Rbsp,
     .ownSurfaceParms = true},
    {.name = "jk2",
     .baseFolder = "base",
     .homeFolder = ".jk2",
     .scriptFolder = "shaders",
     .format = BspFormat::Rbsp,
     .ownSurfaceParms = true},
    {.name = "ja",
     .baseFolder = "base",
     .homeFolder = ".ja",
     .scriptFolder = "shaders",
     .format = BspFormat::Rbsp,
     .ownSurfaceParms = true},
};

bool isFolder(const Path& path) {
    std::error_code unreadable;
    return std::filesystem::is_directory(path, unreadable);
}

std::vector<Path> installationAbove(const Path& file, const std::vector<std::string>& games) {
    for (Path folder = std::filesystem::absolute(file).lexically_normal(); folder.has_relative_path();) {
        folder = folder.parent_path();
        if (std::ranges::any_of(games, [&](const std::string& game) { return isFolder(folder / pathFromText(game)); }))
            return {folder};
    }
    return {};
}

std::vector<Path> existing(const std::vector<Path>& folders, const char* option, std::vector<std::string>& warnings) {
    std::vector<Path> found;
    for (const Path& folder : folders) {
        if (isFolder(folder))
            found.push_back(folder);
        else
            warnings.push_back(fmt::format("{} {}: there is no such folder", option, pathText(folder)));
    }
    return found;
}

} // namespace

std::span<const GameProfile> gameProfiles() {
    return kGames;
}

void applyDefaults(const GameProfile& game, CompileSettings& compile, LightOptions& light) {
    compile.format = game.format;
    compile.options.mergeSurfaces = false;
    compile.options.mostVertices = game.mostVertices;
    compile.options.keepLights = game.keepLights;
    light.sources.defaultLight = false;
    light.bounces = 0;
    light.grid.bounce = false;
    light.supersampling = 1;
    light.patchShadows = game.patchShadows;
    light.deluxe = game.deluxe;
    light.tone.srgb = light.sources.srgbTextures = light.sources.srgbColours = game.srgb;
    light.sources.styles = game.styles;
    light.sources.halfLambert = game.halfLambert;
    light.sources.linearByDefault = game.linearLights;
    light.tone.gamma = game.gamma;
    light.tone.exposure = game.exposure;
    light.grid.scale = game.gridScale;
    light.grid.ambientScale = game.gridAmbientScale;
}

std::vector<Path> gameFolders(const SearchPaths& paths, const Path& file, std::vector<std::string>& warnings) {
    std::vector<std::string> games = paths.mods;
    games.push_back(paths.baseFolder);
    std::vector<Path> roots =
        paths.basePaths.empty() ? installationAbove(file, games) : existing(paths.basePaths, "-fs_basepath", warnings);
    if (!paths.homePath.empty())
        roots.insert(roots.begin(), paths.homePath);
    else if (!paths.home.empty())
        roots.insert(roots.begin(), paths.home / pathFromText(paths.homeFolder));

    std::vector<Path> folders;
    for (std::size_t i = 0; i < games.size(); ++i) {
        const std::size_t before = folders.size();
        for (const Path& root : roots)
            if (Path folder = root / pathFromText(games[i]); isFolder(folder))
                folders.push_back(std::move(folder));
        if (i < paths.mods.size() && folders.size() == before)
            warnings.push_back(fmt::format("-fs_game {}: no base path or home path has such a folder", games[i]));
    }
    if (folders.empty() && paths.mods.empty() && !paths.basePaths.empty())
        warnings.push_back(fmt::format("no base path has a folder {}; name the game's folder with -fs_game or -game",
                                       paths.baseFolder));
    const std::vector<Path> extra = existing(paths.pakPaths, "-fs_pakpath", warnings);
    folders.insert(folders.end(), extra.begin(), extra.end());
    return folders;
}

} // namespace q3kiln::q3map2
