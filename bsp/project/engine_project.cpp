#include "bsp/project/engine_project.h"

#include "bsp/project/folders.h"
#include "bsp/settings/entity_keys.h"
#include "core/text.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

using Path = std::filesystem::path;
using Kind = EngineProject::Kind;

constexpr std::size_t kSettingsBytes = std::size_t{1} << 18;
/// A scene holds the meshes that were built from its map before the node that names the map.
constexpr std::size_t kSceneBytes = std::size_t{1} << 25;
constexpr std::size_t kAllScenesBytes = std::size_t{1} << 27;

struct GodotImporter {
    Dialect dialect;
    std::string_view addon;
    /// Properties of its node in a scene.
    std::string_view mapProperty;
    std::string_view scaleProperty;
};

constexpr GodotImporter kGodotImporters[] = {
    {Dialect::Godot, "func_godot", "local_map_file", "inverse_scale_factor"},
    {Dialect::Qodot, "qodot", "map_file", "inverse_scale_factor"},
    {Dialect::TbLoader, "tbloader", "map_resource", "map_inverse_scale"},
};

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// What lies between the first `before` and the next of the characters `ends`.
std::string_view between(std::string_view text, std::string_view before, std::string_view ends) {
    const std::size_t at = text.find(before);
    if (at == std::string_view::npos)
        return {};
    text.remove_prefix(at + before.size());
    return text.substr(0, text.find_first_of(ends));
}

/// In Godot's text resources, a section starts with a line in brackets, and then has a property on each line.
std::string_view sectionAround(std::string_view resource, std::size_t at) {
    const std::size_t before = resource.rfind("\n[", at);
    const std::size_t start = before == std::string_view::npos ? 0 : before;
    return resource.substr(start, resource.find("\n[", at) - start);
}

std::string_view property(std::string_view section, std::string_view name) {
    return between(section, fmt::format("\n{} = ", name), "\r\n");
}

std::optional<double> scaleIn(std::string_view section, const GodotImporter& importer) {
    return worldKey("_unitspermetre")
        .given({{{"_unitspermetre", std::string(property(section, importer.scaleProperty))}}});
}

/// The text of the resource that `reference` names: ExtResource("id") or SubResource("id").
std::string referredTo(std::string_view reference, std::string_view scene, const Path& root) {
    const std::size_t at = scene.find(fmt::format(" id=\"{}\"", between(reference, "\"", "\"")));
    if (at == std::string_view::npos)
        return {};
    const std::string_view section = sectionAround(scene, at);
    if (reference.starts_with("Sub"))
        return std::string(section);
    return startOfFile(root / pathFromText(between(section, "path=\"res://", "\"")), kSettingsBytes);
}

/// Whether a node of `scene` loads the map that has one of these names. If so, notes how.
bool readScene(std::string_view scene, const std::vector<std::string>& names, EngineProject& project) {
    for (const GodotImporter& importer : kGodotImporters)
        for (const std::string& name : names) {
            const std::size_t at = scene.find(fmt::format("{} = \"{}\"", importer.mapProperty, name));
            if (at == std::string_view::npos || at == 0 || scene[at - 1] != '\n')
                continue;
            const std::string_view node = sectionAround(scene, at);
            std::optional<double> scale = scaleIn(node, importer);
            if (!scale)
                scale = scaleIn(referredTo(property(node, "map_settings"), scene, project.root), importer);
            if (scale)
                project.scales[importer.dialect] = *scale;
            project.loadedBy = importer.dialect;
            return true;
        }
    return false;
}

void readScenes(const Path& mapFile, const std::vector<Path>& files, EngineProject& project) {
    std::error_code ignored;
    const Path inside = absolute(mapFile, ignored).lexically_normal().lexically_relative(project.root);
    std::vector<std::string> names{"res://" + pathText(inside)};
    std::ranges::replace(names[0], '\\', '/');
    const std::string imported = startOfFile(Path(mapFile) += ".import", kSettingsBytes);
    if (const std::string_view uid = between(imported, "\nuid=\"", "\""); !uid.empty())
        names.emplace_back(uid);
    std::size_t bytesLeft = kAllScenesBytes;
    for (const Path& file : files) {
        if (file.extension() != ".tscn")
            continue;
        const std::string scene = startOfFile(file, std::min(kSceneBytes, bytesLeft));
        bytesLeft -= scene.size();
        if (readScene(scene, names, project))
            return;
    }
}

/// For a map that no scene names: func_godot's settings, the project's own before those that came with the addon.
void readMapSettings(std::vector<Path> files, EngineProject& project) {
    constexpr std::size_t kHeadingBytes = 256;
    std::ranges::stable_partition(
        files, [&](const Path& file) { return *file.lexically_relative(project.root).begin() != "addons"; });
    const auto settings = std::ranges::find_if(files, [](const Path& file) {
        return file.extension() == ".tres" && contains(startOfFile(file, kHeadingBytes), "\"FuncGodotMapSettings\"");
    });
    if (settings == files.end())
        return;
    if (const std::optional<double> scale = scaleIn(startOfFile(*settings, kSettingsBytes), kGodotImporters[0]))
        project.scales[Dialect::Godot] = *scale;
}

EngineProject godotProject(const Path& root) {
    EngineProject project{Kind::Godot, root};
    const std::string settings = startOfFile(root / "project.godot", kSettingsBytes);
    std::error_code ignored;
    for (const GodotImporter& importer : kGodotImporters) {
        const bool enabled = contains(settings, fmt::format("addons/{}/plugin.cfg", importer.addon));
        if (enabled)
            project.enabled.insert(importer.dialect);
        if (enabled || is_directory(root / "addons" / importer.addon, ignored))
            project.importers.insert(importer.dialect);
    }
    return project;
}

} // namespace

EngineProject findEngineRoot(const Path& file) {
    std::error_code ignored;
    for (const Path& folder : foldersAbove(file)) {
        if (is_regular_file(folder / "project.godot", ignored))
            return godotProject(folder);
        if (const std::string cargo = startOfFile(folder / "Cargo.toml", kSettingsBytes); contains(cargo, "bevy")) {
            const bool imports = contains(cargo, "trenchbroom") || contains(cargo, "qevy");
            return {Kind::Bevy, folder, imports ? std::set{Dialect::Bevy} : std::set<Dialect>{}};
        }
        if (is_regular_file(folder / "ProjectSettings" / "ProjectVersion.txt", ignored))
            return {Kind::Unity, folder};
    }
    return {};
}

EngineProject findEngineProject(const Path& mapFile) {
    constexpr double kScopaScale = 32;
    EngineProject project = findEngineRoot(mapFile);
    if (project.kind == Kind::Unity &&
        contains(startOfFile(project.root / "Packages" / "manifest.json", kSettingsBytes), "scopa")) {
        project.importers.insert(Dialect::Generic);
        project.scales[Dialect::Generic] = kScopaScale;
    }
    if (project.kind != Kind::Godot)
        return project;
    const std::vector<Path> files = filesBelow(project.root, {".tscn", ".tres"});
    readScenes(mapFile, files, project);
    if (project.loadedBy != Dialect::Godot)
        readMapSettings(files, project);
    return project;
}

} // namespace q3kiln
