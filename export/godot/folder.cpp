#include "export/godot/folder.h"

#include "export/godot/text_resource.h"
#include "export/scene/names.h"

#include <fmt/core.h>

namespace q3kiln::godot {
namespace {

using Path = std::filesystem::path;

constexpr std::string_view kSeal = " q3kiln ";

Path ownFolderOf(const Path& gltf) {
    return gltf.parent_path() / pathFromText(fileNamePart(pathText(gltf.stem())) + "_godot");
}

std::string sealed(const std::string& text) {
    const std::string body = text + "\n;";
    return fmt::format("{}{}{}\n", body, kSeal, checksumOf(body));
}

bool isUnchanged(std::string_view file) {
    file = file.substr(0, file.find_last_not_of("\r\n") + 1);
    const std::size_t seal = file.rfind(kSeal);
    return seal != file.npos && file.substr(seal + kSeal.size()) == checksumOf(file.substr(0, seal));
}

} // namespace

Folder::Folder(const Path& gltf, Diagnostics& diagnostics) : own_(ownFolderOf(gltf)), diagnostics_(&diagnostics) {}

Path Folder::placeOf(const std::string& path) const {
    return path.starts_with("../") ? own_.parent_path() / pathFromText(path.substr(3)) : own_ / pathFromText(path);
}

std::string Folder::read(const std::string& path) const {
    std::error_code ignored;
    return is_regular_file(placeOf(path), ignored) ? readFile(placeOf(path)) : "";
}

void Folder::replace(const std::string& path, std::string bytes) {
    files_.push_back({placeOf(path), std::move(bytes)});
}

void Folder::replaceUnlessChanged(const std::string& path, const std::string& text) {
    if (const std::string old = read(path); old.empty() || isUnchanged(old))
        replace(path, sealed(text));
    else
        diagnostics_->note("this has been changed, so it is kept; delete it to have it made again",
                           {pathText(placeOf(path))});
}

void Folder::replaceAfterCopying(const std::string& path, const std::string& text) {
    if (std::string old = read(path); !old.empty() && !isUnchanged(old)) {
        const std::string copy = fmt::format("{}.{}.txt", path, checksumOf(old).substr(0, 8));
        diagnostics_->warn(fmt::format("every build replaces this file, so your changes to it are now in {}; make them "
                                       "in the scene beside its folder instead",
                                       copy),
                           {pathText(placeOf(path))});
        replace(copy, std::move(old));
    }
    replace(path, sealed(text));
}

void Folder::addIfAbsent(const std::string& path, std::string text) {
    if (read(path).empty())
        replace(path, std::move(text));
}

std::vector<Path> replaceableFiles(const Path& gltf) {
    std::vector<Path> files;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(ownFolderOf(gltf) / "meshes", absent))
        if (entry.is_regular_file() && entry.path().extension() == ".res")
            files.push_back(entry.path());
    for (const auto& entry : std::filesystem::directory_iterator(ownFolderOf(gltf) / "materials", absent))
        if (entry.is_regular_file() && entry.path().extension() == ".tres" && isUnchanged(readFile(entry.path())))
            files.push_back(entry.path());
    return files;
}

} // namespace q3kiln::godot
