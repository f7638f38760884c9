#include "export/godot/placed_nodes.h"

#include <fmt/core.h>

#include <set>

namespace q3kiln::godot {
namespace {

/// Whether a node is made by either scene, or may be by a scene that one of them holds.
bool exists(const std::string& path, const PlacedNodes& own, const PlacedNodes& level) {
    for (std::size_t end = path.size(); end != path.npos && end > 0; end = path.rfind('/', end - 1))
        for (const PlacedNodes* nodes : {&own, &level})
            if (const auto found = nodes->find(path.substr(0, end));
                found != nodes->end() && !found->second.isOverride && (end == path.size() || found->second.isInstance))
                return true;
    return path == ".";
}

} // namespace

PlacedNodes nodesOf(std::string_view scene) {
    PlacedNodes nodes;
    std::vector<Section> sections = readSections(scene);
    std::map<std::string, std::string> others = otherPathsOf(sections);
    for (Section& section : sections) {
        const std::string parent = section.field("parent");
        if (section.kind != "node" || parent.empty())
            continue;
        for (auto& [property, value] : section.properties)
            if (value.starts_with("ExtResource("))
                value = others[firstString(value)];
        const std::string name = section.field("name");
        const bool isInstance = !section.field("instance").empty() || !section.field("instance_placeholder").empty();
        nodes[parent == "." ? name : fmt::format("{}/{}", parent, name)] = {
            name, parent, isInstance, !isInstance && section.field("type").empty(), std::move(section.properties)};
    }
    return nodes;
}

std::vector<std::string> strandedChanges(const PlacedNodes& own, const PlacedNodes& before, const PlacedNodes& after) {
    std::set<std::string> sentences;
    for (const auto& [path, node] : own) {
        if (const std::string& needed = node.isOverride ? path : node.parent; !exists(needed, own, after))
            sentences.insert(fmt::format("this scene changes or adds to {}, which the level no longer has; Godot will "
                                         "drop that when it next saves the scene",
                                         needed));
        if (!before.contains(path) || !after.contains(path))
            continue;
        for (const auto& [name, value] : node.properties)
            if (name.starts_with("surface_material_override/") &&
                valueOf(before.at(path).properties, name) != valueOf(after.at(path).properties, name))
                sentences.insert(fmt::format("{} of {} is now another texture's; a material named after a texture, in "
                                             "the project's folder materials, stays with it",
                                             name, path));
    }
    return {sentences.begin(), sentences.end()};
}

} // namespace q3kiln::godot
