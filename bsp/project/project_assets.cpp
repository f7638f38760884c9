#include "bsp/project/project_assets.h"

#include "bsp/assets/first_stage_image.h"
#include "bsp/assets/texture_material.h"
#include "bsp/project/asset_search.h"
#include "bsp/settings/dialects.h"
#include "bsp/settings/entity_keys.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

namespace fs = std::filesystem;
using Path = fs::path;

/// docs/formats.md lists it.
constexpr std::size_t kMaxListed = 256;

/// The folder that a game's mods build on.
constexpr std::pair<Dialect, const char*> kBaseGames[] = {
    {Dialect::Quake, "id1"}, {Dialect::Quake2, "baseq2"}, {Dialect::HalfLife, "valve"}};

/// What semicolons separate, with forward slashes.
std::vector<std::string> entriesOf(std::string_view list) {
    std::vector<std::string> entries;
    for (std::size_t start = 0, end = 0; start < list.size() && entries.size() < kMaxListed; start = end + 1) {
        end = std::min(list.find(';', start), list.size());
        std::string entry(list.substr(start, end - start));
        std::ranges::replace(entry, '\\', '/');
        entry.erase(entry.find_last_not_of(" /") + 1);
        entry.erase(0, entry.find_first_not_of(' '));
        if (!entry.empty())
            entries.push_back(std::move(entry));
    }
    return entries;
}

bool isFolder(const std::optional<Path>& path) {
    std::error_code ignored;
    return path && fs::is_directory(*path, ignored);
}

void addOnce(std::vector<Path>& list, const Path& path) {
    std::error_code ignored;
    if (std::ranges::none_of(list, [&](const Path& known) { return fs::equivalent(known, path, ignored); }))
        list.push_back(path);
}

/// The editor lists every folder that is open in its browser, and those at the top say all that matters.
std::string topFoldersOf(std::string_view list) {
    const std::vector<std::string> entries = entriesOf(list);
    std::string tops;
    for (const std::string& entry : entries) {
        const auto holdsIt = [&](const std::string& other) { return entry.starts_with(other + '/'); };
        if (!matchesPattern(entry, "*.wad") && !(entry + '/').starts_with("textures/") &&
            std::ranges::none_of(entries, holdsIt))
            tops += (tops.empty() ? "" : ";") + entry;
    }
    return tops;
}

Entity withTextureSources(const Map& map) {
    Entity worldspawn = map.entities.front().keys;
    const auto note = [&](std::string_view key, const std::string& value) {
        if (!value.empty() && worldspawn.text({key}).empty())
            worldspawn.set(key, value);
    };
    note("_mods", std::string(map.editorKeys.text({"_tb_mod"})));
    note("_texturefolders", topFoldersOf(map.editorKeys.text({"_tb_textures"})));
    // The BSP may be given another name.
    const Path ownWad = pathFromText(map.file).replace_extension(".wad");
    std::error_code ignored;
    if (worldspawn.text({"wad"}).empty() && fs::is_regular_file(ownWad, ignored))
        note("_wad", pathText(ownWad.filename()));
    return worldspawn;
}

/// Adds to the options, step by step, for as long as there is something to find.
class AssetFinder {
public:
    AssetFinder(AssetOptions& options, const Path& input, const Project& project, const Entity& worldspawn,
                const std::vector<std::string>& textures, Diagnostics& diagnostics)
        : options_(options), input_(input), project_(project), worldspawn_(worldspawn), textures_(textures),
          diagnostics_(diagnostics), search_(input, project, options.folders) {}

    /// After the user's folders come the mods, the map's own game, and what that builds on.
    void addGameFolders() {
        const std::vector<Path> implied = assetFoldersAround(input_);
        std::vector<Path> folders(options_.folders.begin(), std::ranges::find_first_of(options_.folders, implied));
        const auto add = [&](const std::optional<Path>& folder) {
            if (isFolder(folder))
                addOnce(folders, *folder);
        };
        const std::vector<std::string> mods = entriesOf(worldKey("_mods").text(worldspawn_));
        std::for_each(mods.rbegin(), mods.rend(), [&](const std::string& mod) { add(search_.exactly(mod)); });
        for (const Path& folder : options_.folders)
            addOnce(folders, folder);
        if (factsOf(project_.dialect).isEngine) {
            add(project_.root);
            for (const Path& folder : std::vector(folders))
                add(pathBelow(folder, "assets"));
        }
        for (const auto& [dialect, name] : kBaseGames) {
            if (dialect != project_.dialect)
                continue;
            if (const std::optional<Path> pak = search_.exactly("pak0.pak"))
                add(pak->parent_path());
            add(search_.exactly(name));
        }
        options_.folders = std::move(folders);
    }

    void addWads() {
        std::vector<Path> unpacked;
        for (const std::string& written : entriesOf(worldKey("_wad").text(worldspawn_))) {
            const std::optional<Path> wad = findWad(written);
            // Some projects keep a folder of images, and build the WAD from it.
            const std::optional<Path> folder =
                !wad && matchesPattern(written, "*?.wad") ? search_.nearby(written.substr(0, written.size() - 4)) : wad;
            if (isFolder(folder))
                unpacked.insert(unpacked.begin(), *folder);
            else if (wad)
                options_.wads.push_back(*wad);
            else
                lostWads_.push_back(written);
        }
        for (const Path& folder : unpacked)
            addOnce(options_.textureFolders, folder);
    }

    void lookForMissingTextures() {
        std::set<std::string> missing = missingTextures();
        if (!missing.empty() && options_.wads.empty()) {
            if (const std::optional<Path> wad = findWad(pathText(input_.stem()) + ".wad")) {
                options_.wads.push_back(*wad);
                missing = missingTextures();
            }
        }
        if (!missing.empty())
            addTextureFolders(missing);
        if (missing.empty())
            return;
        for (const std::string& wad : lostWads_)
            diagnostics_.warn(
                fmt::format("the WAD {} is not there, and the project has none of that name; put it beside "
                            "the map, or name its folder with --assets",
                            wad),
                {pathText(input_)});
    }

private:
    std::optional<Path> findWad(const std::string& written) {
        const std::string name = written.substr(written.find_last_of("/:") + 1);
        std::optional<Path> found = search_.nearby(written);
        if (!found)
            found = search_.fileNamed(name);
        for (const char* folder : {"wads/", "gfx/"})
            if (!found)
                found = search_.exactly(folder + name);
        return found;
    }

    std::set<std::string> missingTextures() const {
        Diagnostics unheard; // the caller opens them again
        const Assets assets(options_, unheard);
        std::set<std::string> missing;
        for (const std::string& texture : textures_) {
            const Shader& shader = assets.shader(texture);
            const std::string image = shader.stages.empty() ? shader.name : firstStageImage(shader);
            if (shader.isDrawn() && startsWithIgnoringCase(image, "textures/") && !assets.hasImage(image) &&
                !equalsIgnoringCase(image, "textures/__TB_empty") &&
                !findTextureMaterial(image, assets.files(), options_.dialect))
                missing.insert(image);
        }
        return missing;
    }

    /// Takes the folder that the editor named, or else the one that holds the most of `missing`, and so on.
    void addTextureFolders(std::set<std::string>& missing) {
        std::map<Path, std::set<std::string>> candidates = search_.foldersHolding(missing);
        std::set<Path> named;
        for (const std::string& entry : entriesOf(worldKey("_texturefolders").text(worldspawn_)))
            if (const std::optional<Path> folder = search_.nearby(entry); isFolder(folder))
                named.insert({*folder, folder->parent_path()});
        const auto isPlausible = [&](const Path& folder, std::size_t held) {
            const std::string end = pathText(folder.parent_path().filename() / folder.filename());
            // One image of the right name, among a game's icons, is more likely chance.
            return held > 0 &&
                   (named.contains(folder) || matchesPattern(end, "*textur*") || held * 4 >= textures_.size());
        };
        while (true) {
            std::erase_if(candidates, [&](const auto& one) { return !isPlausible(one.first, one.second.size()); });
            if (candidates.empty())
                return;
            const auto [folder, held] = *std::ranges::max_element(candidates, {}, [&](const auto& one) {
                return std::tuple(named.contains(one.first), one.second.size(), -std::ssize(one.first.native()));
            });
            options_.textureFolders.push_back(folder);
            diagnostics_.note(fmt::format("textures such as {} are taken from {}",
                                          held.begin()->substr(held.begin()->find('/') + 1), pathText(folder)));
            for (const std::string& texture : held) {
                missing.erase(texture);
                for (auto& candidate : candidates)
                    candidate.second.erase(texture);
            }
        }
    }

    AssetOptions& options_;
    const Path& input_;
    const Project& project_;
    const Entity& worldspawn_;
    const std::vector<std::string>& textures_;
    Diagnostics& diagnostics_;
    AssetSearch search_;
    std::vector<std::string> lostWads_;
};

} // namespace

void noteTextureSources(Map& map) {
    map.entities.front().keys = withTextureSources(map);
}

AssetOptions withProjectAssets(AssetOptions options, const Project& project, const Path& mapOrBsp,
                               const Entity& worldspawn, Diagnostics& diagnostics,
                               const std::vector<std::string>& textures) {
    options.dialect = project.dialect;
    for (const Path& folder : project.textureFolders)
        addOnce(options.textureFolders, folder);
    const bool isQuake3 = project.dialect == Dialect::Quake3;
    if (isQuake3 && worldKey("_wad").text(worldspawn).empty())
        return options;
    AssetFinder finder(options, mapOrBsp, project, worldspawn, textures, diagnostics);
    if (!isQuake3)
        finder.addGameFolders();
    finder.addWads();
    if (!isQuake3)
        finder.lookForMissingTextures();
    return options;
}

AssetOptions withProjectAssets(AssetOptions options, const Project& project, const Path& mapFile, const Map& map,
                               Diagnostics& diagnostics) {
    if (project.dialect == Dialect::Quake3)
        return withProjectAssets(std::move(options), project, mapFile, map.entities.front().keys, diagnostics);
    std::set<std::string> names;
    for (const MapEntity& entity : map.entities) {
        for (const MapBrush& brush : entity.brushes)
            for (const MapFace& face : brush.faces)
                names.insert(face.shader);
        for (const MapPatch& patch : entity.patches)
            names.insert(patch.shader);
    }
    return withProjectAssets(std::move(options), project, mapFile, withTextureSources(map), diagnostics,
                             {names.begin(), names.end()});
}

} // namespace q3kiln
