#pragma once

#include "export/godot/game_project.h"
#include "export/godot/node_tree.h"
#include "export/scene/scene.h"

namespace q3kiln::godot {

/// The map's entities as nodes, with their bodies.
class Entities {
public:
    /// `paths` has one for each of the scene's nodes.
    Entities(const Scene& scene, const Level& level, const GameProject& project, const std::vector<NodePath>& paths);

    /// Adds one of the scene's nodes that is an entity. Returns whether its mesh is to be shown, as that of a prop is
    /// not if the prop has a scene.
    bool add(std::size_t index, NodeTree& tree) const;

private:
    TextProperties metadataOf(std::size_t index, const EntityClass* known) const;

    const Scene& scene_;
    const Level& level_;
    const GameProject& project_;
    const std::vector<NodePath>& paths_;
    std::multimap<std::string, std::size_t> named_; ///< by targetname, in lower case
};

/// An entity's keys as a table of strings.
std::string keysOf(const Entity& entity);

} // namespace q3kiln::godot
