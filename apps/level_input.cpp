#include "q3kiln/apps/level_input.h"

#include "q3kiln/bsp/assets/file_system.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/core/files.h"
#include "q3kiln/core/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

using Path = std::filesystem::path;

struct PackedName {
    Path pack;
    std::string entry; ///< empty if the pack was named alone
};

std::optional<PackedName> splitPackedName(const Path& argument) {
    constexpr std::string_view kExtension = ".pk3";
    const std::string text = pathText(argument);
    // The colon of a drive letter never follows ".pk3".
    const std::size_t found = lowerCase(text).find(std::string(kExtension) + ':');
    if (found != std::string::npos) {
        const std::size_t colon = found + kExtension.size();
        return PackedName{pathFromText(text.substr(0, colon)), text.substr(colon + 1)};
    }
    return hasExtension(argument, kExtension) ? std::optional(PackedName{argument, ""}) : std::nullopt;
}

std::string listOf(std::vector<std::string> names) {
    constexpr std::size_t kMostListed = 12;
    std::ranges::sort(names);
    std::string text;
    for (std::size_t i = 0; i < std::min(names.size(), kMostListed); ++i)
        text += (i > 0 ? ", " : "") + names[i];
    return names.size() > kMostListed ? fmt::format("{} and {} more", text, names.size() - kMostListed) : text;
}

std::string chooseMap(const FileSource& pack, const std::string& wanted) {
    std::string clean = lowerCase(cleanAssetName(wanted));
    if (!clean.empty() && pack.find(clean))
        return clean;

    const Location where{pathText(pack.path())};
    const std::vector<std::string> files = pack.list("maps");
    std::vector<std::string> maps = files;
    std::erase_if(maps, [](const std::string& name) { return !name.ends_with(".bsp"); });
    if (files.empty()) {
        const std::vector<std::string> top = pack.list("");
        throw Error("the pack holds nothing in maps/" + (top.empty() ? "" : "; at its top it has " + listOf(top)),
                    where);
    }
    if (maps.empty())
        throw Error("the pack holds no BSP in maps/, only " + listOf(files), where);
    if (!wanted.empty())
        throw Error(fmt::format("the pack does not hold {}; it has {}", wanted, listOf(maps)), where);
    if (maps.size() > 1)
        throw Error(fmt::format("the pack holds {} maps: {}; name one, as in {}:{}", maps.size(), listOf(maps),
                                where.file, *std::ranges::min_element(maps)),
                    where);
    return maps.front();
}

LevelInput readPacked(const PackedName& name, Diagnostics& diagnostics) {
    const std::unique_ptr<FileSource> pack = openPack(name.pack);
    const std::string entry = chooseMap(*pack, name.entry);
    const std::string spelled = pack->find(entry).value_or(entry);
    return {.level = decodeBsp(pack->read(entry, kMaxAssetBytes), pathText(name.pack) + ':' + spelled, diagnostics),
            .name = pathText(pathFromText(spelled).stem()),
            .file = name.pack,
            .packed = true,
            .assetFolders = assetFoldersAround(name.pack)};
}

} // namespace

LevelInput readLevel(const Path& argument, Diagnostics& diagnostics) {
    if (const std::optional<PackedName> packed = splitPackedName(argument))
        return readPacked(*packed, diagnostics);
    if (hasExtension(argument, ".map"))
        throw Error("this command takes a BSP; q3kiln build or q3kiln bsp makes one from a map", {pathText(argument)});
    return {.level = decodeBsp(readFile(argument), pathText(argument), diagnostics),
            .name = pathText(argument.stem()),
            .file = argument,
            .assetFolders = assetFoldersAround(argument)};
}

bool namesPack(const Path& argument) {
    return splitPackedName(argument).has_value();
}

bool hasExtension(const Path& file, std::string_view extension) {
    return equalsIgnoringCase(pathText(file.extension()), extension);
}

} // namespace q3kiln
