#include "apps/input/level_input.h"

#include "bsp/assets/file_system.h"
#include "bsp/assets/image_names.h"
#include "bsp/assets/shader_scripts.h"
#include "bsp/file/scripted_light.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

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
    const std::string text = pathText(argument);
    // The colon of a drive letter never follows the name of a pack.
    for (std::size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1))
        if (namesZippedPack(text.substr(0, colon)))
            return PackedName{pathFromText(text.substr(0, colon)), text.substr(colon + 1)};
    return namesZippedPack(text) ? std::optional(PackedName{argument, ""}) : std::nullopt;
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

std::optional<Image> imageIn(const FileSource& source, const std::string& stem) {
    for (const std::string& extension : imageExtensions(ImageFamily::Quake3))
        if (const std::string name = lowerCase(cleanAssetName(stem + extension)); source.find(name))
            return decodeImage(source.read(name, kMaxAssetBytes), pathText(source.path() / pathFromText(name)));
    return std::nullopt;
}

std::unique_ptr<FileSource> folderOf(const Path& file) {
    return openFolder(file.has_parent_path() ? file.parent_path() : ".");
}

/// Fills in the level. Its external lightmaps, if it has any, are in `pageFolder` of `source`.
LevelInput decoded(LevelInput input, std::string_view bytes, const std::string& file, const FileSource& source,
                   const std::string& pageFolder, Diagnostics& diagnostics) {
    input.level = decodeBsp(bytes, file, diagnostics, [&](int page) {
        std::optional<Image> image = imageIn(source, fmt::format("{}/lm_{:04}", pageFolder, page));
        if (image)
            input.pagePlace = PagePlace::Files;
        return image;
    });
    input.assetFolders = assetFoldersAround(input.file);
    return input;
}

LevelInput readPacked(const PackedName& name, Diagnostics& diagnostics) {
    const std::unique_ptr<FileSource> pack = openPack(name.pack);
    const std::string entry = chooseMap(*pack, name.entry);
    const std::string spelled = pack->find(entry).value_or(entry);
    return decoded({.name = pathText(pathFromText(spelled).stem()), .file = name.pack, .packed = true},
                   pack->read(entry, kMaxAssetBytes), pathText(name.pack) + ':' + spelled, *pack,
                   entry.substr(0, entry.rfind('.')), diagnostics);
}

} // namespace

LevelInput readLevel(const Path& argument, Diagnostics& diagnostics) {
    if (const std::optional<PackedName> packed = splitPackedName(argument))
        return readPacked(*packed, diagnostics);
    if (hasExtension(argument, ".map"))
        throw Error("this command takes a BSP; q3kiln build or q3kiln bsp makes one from a map", {pathText(argument)});
    const std::string name = pathText(argument.stem());
    const std::string bytes = readFile(argument);
    return decoded({.name = name, .file = argument}, bytes, pathText(argument), *folderOf(argument), name, diagnostics);
}

void restoreGeneratedShaders(LevelInput& input, const Assets& assets, OldLight light, Diagnostics& diagnostics) {
    // A BSP that is not in a game's maps folder still has its images beside it.
    const LightImages images = [&](const std::string& path) {
        std::optional<Image> beside;
        if (!input.packed)
            beside = imageIn(*folderOf(input.file), shaderStem(path.substr(path.find('/') + 1)));
        return beside ? beside : assets.image(path);
    };
    takeLightFromScript(input.level, assets, light == OldLight::Loaded ? images : nullptr, pathText(input.file),
                        diagnostics);
}

std::string readInput(const Path& argument, std::size_t maxBytes) {
    const std::optional<PackedName> packed = splitPackedName(argument);
    if (!packed)
        return readFile(argument, maxBytes);
    const std::unique_ptr<FileSource> pack = openPack(packed->pack);
    const std::string entry = lowerCase(cleanAssetName(packed->entry));
    if (!pack->find(entry))
        throw Error(packed->entry.empty() ? "name the file in this pack, as in pack.pk3:maps/name.map"
                                          : "the pack does not hold " + packed->entry,
                    {pathText(packed->pack)});
    return pack->read(entry, maxBytes);
}

std::string nameOfInput(const Path& argument) {
    const std::optional<PackedName> packed = splitPackedName(argument);
    return pathText((packed ? pathFromText(packed->entry) : argument).stem());
}

bool namesPack(const Path& argument) {
    return splitPackedName(argument).has_value();
}

Path fileOnDisk(const Path& argument) {
    const std::optional<PackedName> packed = splitPackedName(argument);
    return packed ? packed->pack : argument;
}

bool hasExtension(const Path& file, std::string_view extension) {
    return equalsIgnoringCase(pathText(file.extension()), extension);
}

} // namespace q3kiln
