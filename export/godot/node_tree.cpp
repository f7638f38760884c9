#include "export/godot/node_tree.h"

#include <fmt/format.h>

#include <algorithm>

namespace q3kiln::godot {
namespace {

std::string pathText(const NodePath& names) {
    return godot::quoted(names.empty() ? "." : fmt::format("{}", fmt::join(names, "/")));
}

} // namespace

std::string pathBetween(const NodePath& from, const NodePath& to) {
    NodePath way(from.size(), "..");
    way.insert(way.end(), to.begin(), to.end());
    return "NodePath(" + pathText(way) + ')';
}

NodePath NodeTree::below(NodePath parent, const std::string& wanted) {
    parent.push_back(names_.take(wanted));
    return parent;
}

void NodeTree::addRoot(const std::string& name, const TextProperties& properties) {
    addNode(fmt::format(R"(name={} type="Node3D")", godot::quoted(name)), properties);
}

void NodeTree::add(const Node& node) {
    std::string heading = "name=" + godot::quoted(node.path.back());
    if (node.scene.empty())
        heading += " type=" + godot::quoted(node.type);
    heading += " parent=" + pathText({node.path.begin(), node.path.end() - 1});
    std::vector<std::string> groups(node.groups.size());
    std::ranges::transform(node.groups, groups.begin(), [](const std::string& group) { return godot::quoted(group); });
    if (!groups.empty())
        heading += listed(" groups=[", groups, "]");
    if (!node.scene.empty())
        heading += " instance=" + other({"PackedScene", node.scene});
    addNode(heading, node.properties);
}

} // namespace q3kiln::godot
