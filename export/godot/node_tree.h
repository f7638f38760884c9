#pragma once

#include "export/godot/text_resource.h"
#include "export/scene/names.h"

namespace q3kiln::godot {

/// The names that lead from a scene's root to a node. The root has none.
using NodePath = std::vector<std::string>;

/// The value that leads from one node to another.
std::string pathBetween(const NodePath& from, const NodePath& to);

struct Node {
    NodePath path;
    std::string type;  ///< empty for an instance
    std::string scene; ///< of an instance
    std::vector<std::string> groups;
    TextProperties properties;
};

/// A scene file that is being written. A node must be added after its parent.
class NodeTree : public TextResource {
public:
    /// Keeps a name for a node that comes later.
    void reserve(const std::string& name) { names_.take(name); }
    /// A path whose last name is that of no other node in the scene.
    NodePath below(NodePath parent, const std::string& wanted);

    void addRoot(const std::string& name, const TextProperties& properties);
    void add(const Node& node);

private:
    UniqueNames names_{'_'};
};

} // namespace q3kiln::godot
