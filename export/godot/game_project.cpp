#include "export/godot/game_project.h"

#include "bsp/assets/file_system.h"
#include "bsp/assets/shader_variants.h"
#include "bsp/project/folders.h"
#include "bsp/project/project_file.h"
#include "core/text.h"
#include "export/godot/func_godot.h"
#include "export/scene/names.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln::godot {
namespace {

using Path = std::filesystem::path;

bool isFile(const Path& path) {
    std::error_code ignored;
    return is_regular_file(path, ignored);
}

/// Before Godot has made project.godot, the project is taken to be the folder above the level's.
Path rootAround(const Path& gltf) {
    const std::vector<Path> above = foldersAbove(gltf);
    const auto found = std::ranges::find_if(above, [](const Path& folder) { return isFile(folder / "project.godot"); });
    return found != above.end() ? *found : above.at(std::min<std::size_t>(1, above.size() - 1));
}

} // namespace

std::string_view EntityClass::nameOf(const Entity& entity) const {
    for (const std::string& key : nameKeys)
        if (const std::string_view name = entity.text({key}); !key.empty() && !name.empty())
            return name;
    return {};
}

GameProject::GameProject(const Path& gltf, const std::map<std::string, std::string>& scenes, Diagnostics& diagnostics)
    : root_(rootAround(gltf)), axes_(isFile(root_ / "addons/func_godot/plugin.cfg")) {
    if (axes_.turned())
        diagnostics.note("the project has func_godot, so the scene has its axes: the map's (x, y, z) is (y, z, x)");
    Scripts scripts(root_);
    if (isFile(root_ / "project.godot"))
        classes_ = readFuncGodotClasses(root_, scripts);
    std::map<std::string, std::string> table = scenes;
    if (const Path file = root_ / kProjectFileName; isFile(file))
        table.merge(parseProjectFile(readFile(file, kMaxProjectFileBytes), pathText(file)).scenes);
    for (const auto& [classname, written] : table) {
        const std::string path = written.starts_with(kResourceRoot) ? written : std::string(kResourceRoot) + written;
        if (!isFile(fileOf(path, root_))) {
            diagnostics.warn(fmt::format("the scene of {} is {}, which is not in {}; its entities stay plain nodes",
                                         classname, path, pathText(root_)));
            continue;
        }
        EntityClass& known = classes_[lowerCase(classname)] = {};
        (path.ends_with(".gd") || path.ends_with(".cs") ? known.script : known.scene) = path;
        known.nodeClass = scripts.nativeClassOf(known.script);
    }
    for (auto& [classname, known] : classes_)
        known.sceneClass = scripts.nativeClassOf(known.scene);
}

const EntityClass* GameProject::classOf(std::string_view classname) const {
    const auto found = classes_.find(lowerCase(classname));
    return found == classes_.end() ? nullptr : &found->second;
}

std::string GameProject::resourcePath(const Path& file) const {
    std::error_code ignored;
    const Path inside = weakly_canonical(file, ignored).lexically_relative(weakly_canonical(root_, ignored));
    return !isFile(file) || inside.empty() || *inside.begin() == ".." ? "" : resourcePathOf(inside);
}

std::string GameProject::materialOf(const std::string& shader, const Assets& assets) const {
    constexpr std::size_t kHeadingBytes = 256;
    const std::string texture(withoutTraits(shader));
    for (const std::string extension : {".tres", ".material"}) {
        const Path name = pathFromText(editorName(texture) + extension);
        const std::optional<FoundFile> beside = assets.files().find(texture + extension);
        for (const Path& file :
             {root_ / "materials" / name, root_ / "textures" / name, beside ? pathFromText(beside->where()) : Path()})
            if (std::string path = resourcePath(file);
                !path.empty() &&
                (extension != ".tres" || matchesPattern(startOfFile(file, kHeadingBytes), "*Material*")))
                return path;
    }
    return {};
}

bool GameProject::isOpaque(const std::string& material) const {
    constexpr std::size_t kMostBytes = 1 << 20;
    const std::vector<Section> sections = readSections(startOfFile(fileOf(material, root_), kMostBytes));
    // Godot saves only what differs from the default.
    return !sections.empty() && sections.front().field("type").ends_with("Material3D") &&
           std::ranges::none_of(std::array{"transparency", "blend_mode", "refraction_enabled"},
                                [&](const char* name) { return !valueOf(sections.back().properties, name).empty(); });
}

} // namespace q3kiln::godot
