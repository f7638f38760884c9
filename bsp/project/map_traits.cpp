#include "bsp/project/map_traits.h"

#include "bsp/project/folders.h"
#include "bsp/settings/key.h"
#include "core/text.h"
#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/core/files.h"

#include <algorithm>
#include <sstream>

namespace q3kiln {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kQuake3Solids =
    "trigger_* func_static func_door func_plat func_button func_train func_rotating func_bobbing func_pendulum";

std::ptrdiff_t countMatching(const MapTraits::Names& names, std::string_view patterns) {
    return std::ranges::count_if(names, [&](const std::string& name) { return matchesAny(name, patterns); });
}

void noteKeys(const Entity& entity, MapTraits& traits) {
    traits.classes.emplace(entity.classname());
    const bool isLight = matchesPattern(entity.classname(), "*light*");
    for (const auto& [key, value] : entity.pairs) {
        if (value.empty())
            continue;
        traits.keys.insert(key);
        if (isLight)
            traits.lightKeys.insert(key);
    }
    traits.hasFourNumberLights |= isLight && leadingNumbers(entity.text({"_light"})).size() == 4;
}

void noteFaces(const MapBrush& brush, MapTraits& traits) {
    constexpr std::uint32_t kLightFlag = 1;
    std::string_view last;
    for (const MapFace& face : brush.faces) {
        traits.hasGlowingFaces |= face.flags && (face.flags->flags & kLightFlag) != 0 && face.flags->value > 0;
        if (face.shader == last)
            continue;
        last = face.shader;
        const std::string_view name = last.substr(last.find('/') + 1);
        traits.hasLiquidNames |= name.starts_with('*');
        if (traits.textures.contains(name) || name == "__TB_empty")
            continue;
        traits.textures.emplace(name);
        traits.hasBareTexture |= name.find('/') == std::string_view::npos;
    }
}

/// Only the likeliest places are tried: this is one clue of several.
std::string kindOfWads(std::string list, const std::vector<fs::path>& folders) {
    constexpr int kMostWads = 16;
    std::ranges::replace(list, '\\', '/');
    std::istringstream names(list);
    std::string name;
    for (int tried = 0; tried < kMostWads && std::getline(names, name, ';'); ++tried)
        for (const fs::path& folder : folders)
            for (const fs::path& place : {pathFromText(name), pathFromText(name).filename()})
                if (std::string kind = startOfFile(folder / place, 4); kind == "WAD2" || kind == "WAD3")
                    return kind;
    return {};
}

bool holdsFileLike(const fs::path& folder, std::string_view patterns) {
    std::error_code failed;
    for (fs::directory_iterator entry(folder, failed); !failed && entry != end(entry); entry.increment(failed))
        if (matchesAny(pathText(entry->path().filename()), patterns))
            return true;
    return false;
}

void noteFiles(const std::string& wads, const fs::path& mapFile, MapTraits& traits) {
    constexpr int kMostTextures = 8;
    traits.wadKind = kindOfWads(wads, foldersAbove(mapFile));
    std::error_code ignored;
    for (const fs::path& game : assetFoldersAround(mapFile)) {
        traits.hasShaderScripts |= holdsFileLike(game, "*.pk3 *.pk3dir") || holdsFileLike(game / "scripts", "*.shader");
        int tried = 0;
        for (auto name = traits.textures.begin(); name != traits.textures.end() && tried++ < kMostTextures; ++name)
            traits.hasWalTextures |= is_regular_file(game / pathFromText("textures/" + *name + ".wal"), ignored);
    }
}

} // namespace

bool matchesAny(std::string_view name, std::string_view patterns) {
    while (!patterns.empty())
        if (matchesPattern(name, takeWord(patterns)))
            return true;
    return false;
}

std::string plainName(std::string_view name) {
    std::string plain = lowerCase(name);
    std::erase_if(plain, [](char c) { return c == ' ' || c == '-'; });
    return plain;
}

bool MapTraits::hasClass(std::string_view patterns) const {
    return countMatching(classes, patterns) > 0;
}

bool MapTraits::hasKey(std::string_view patterns) const {
    return countMatching(keys, patterns) > 0;
}

bool MapTraits::hasLightKey(std::string_view patterns) const {
    return countMatching(lightKeys, patterns) > 0;
}

bool MapTraits::hasTexture(std::string_view patterns) const {
    return countMatching(textures, patterns) > 0;
}

bool MapTraits::mostTexturesAre(std::string_view patterns) const {
    return 2 * countMatching(textures, patterns) > std::ssize(textures);
}

bool MapTraits::mentions(std::string_view patterns) const {
    return matchesAny(game, patterns) || matchesAny(fgd, patterns);
}

MapTraits traitsOf(const Map& map, const fs::path& mapFile) {
    MapTraits traits{plainName(map.game), plainName(map.format), plainName(map.editorKeys.text({"_tb_def"}))};
    bool hasOwnSolids = false;
    bool hasWorld = false;
    for (const MapEntity& entity : map.entities) {
        noteKeys(entity.keys, traits);
        for (const MapBrush& brush : entity.brushes)
            noteFaces(brush, traits);
        traits.hasPatches |= !entity.patches.empty();
        hasOwnSolids |= !entity.brushes.empty() && !matchesAny(entity.keys.classname(), kQuake3Solids);
        hasWorld |= entity.keys.is("misc_model") ||
                    (!entity.brushes.empty() &&
                     matchesAny(entity.keys.classname(), "worldspawn func_group func_detail* func_illusionary"));
    }
    traits.worldIsEmpty = hasOwnSolids && !hasWorld;
    const std::string wads(map.entities.front().keys.text({"_wad", "wad"}));
    const std::string_view collections = map.editorKeys.text({"_tb_textures"});
    traits.namesWads = !wads.empty();
    traits.namesTextureFolders = !collections.empty() && !matchesPattern(collections, "*.wad*");
    noteFiles(wads, mapFile, traits);
    return traits;
}

} // namespace q3kiln
