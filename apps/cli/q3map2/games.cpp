#include "apps/cli/q3map2/games.h"

#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln::q3map2 {
namespace {

using Path = std::filesystem::path;

bool isFolder(const Path& path) {
    std::error_code unreadable;
    return std::filesystem::is_directory(path, unreadable);
}

std::vector<std::string> gamesOf(const SearchPaths& paths) {
    std::vector<std::string> games = paths.mods;
    games.push_back(paths.baseFolder);
    return games;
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
        if (std::error_code unreadable; std::filesystem::exists(folder, unreadable))
            found.push_back(folder);
        else
            warnings.push_back(fmt::format("{} {}: there is no such folder", option, pathText(folder)));
    }
    return found;
}

} // namespace

void applyDefaults(const GameProfile& game, CompileSettings& compile, LightOptions& light) {
    compile.format = game.format;
    compile.options.mergeSurfaces = false;
    compile.options.mostVertices = game.engine.mostVertices;
    compile.options.indexLimit = game.engine.indexLimit;
    compile.options.patchStep = game.patchStep;
    compile.options.flares = game.flares;
    const GameLight& usual = game.light;
    compile.options.keepLights = usual.keepLights;
    light.sources.defaultLight = false;
    light.bounces = 0;
    light.grid.bounce = false;
    light.supersampling = 1;
    light.patchShadows = usual.patchShadows;
    light.coarsenLargeFaces = true;
    light.deluxe = usual.deluxe ? Deluxe::WorldSpace : Deluxe::Off;
    light.tone.srgb = light.sources.srgbTextures = light.sources.srgbColours = usual.srgb;
    light.sources.styles = usual.styles;
    light.sources.halfLambert = usual.halfLambert;
    light.sources.linearByDefault = usual.linearLights;
    light.tone.gamma = usual.gamma;
    light.tone.exposure = usual.exposure;
    light.grid.scale = usual.gridScale;
    light.grid.ambientScale = usual.gridAmbientScale;
}

std::vector<Path> installations(const SearchPaths& paths, const Path& file, std::vector<std::string>& warnings) {
    if (!paths.withInstallation || (paths.basePaths.empty() && !paths.guessesInstallation))
        return {};
    return paths.basePaths.empty() ? installationAbove(file, gamesOf(paths))
                                   : existing(paths.basePaths, "-fs_basepath", warnings);
}

std::vector<Path> gameFolders(const SearchPaths& paths, const Path& file, std::vector<std::string>& warnings) {
    const std::vector<std::string> games = gamesOf(paths);
    std::vector<Path> roots = installations(paths, file, warnings);
    if (paths.withHome && !(paths.homePath.empty() && paths.home.empty()))
        roots.insert(roots.begin(),
                     paths.homePath.empty() ? paths.home / pathFromText(paths.homeFolder) : paths.homePath);

    std::vector<Path> folders;
    for (std::size_t i = 0; i < games.size(); ++i) {
        const std::size_t before = folders.size();
        for (const Path& root : roots)
            if (Path folder = root / pathFromText(games[i]); isFolder(folder))
                folders.push_back(std::move(folder));
        if (i < paths.mods.size() && folders.size() == before)
            warnings.push_back(fmt::format("-fs_game {}: no base path or home path has such a folder", games[i]));
    }
    if (folders.empty() && paths.mods.empty() && !paths.basePaths.empty() && paths.withInstallation)
        warnings.push_back(fmt::format("no base path has a folder {}; name the game's folder with -fs_game or -game",
                                       paths.baseFolder));
    const std::vector<Path> extra = existing(paths.pakPaths, "-fs_pakpath", warnings);
    folders.insert(folders.end(), extra.begin(), extra.end());
    return folders;
}

} // namespace q3kiln::q3map2
