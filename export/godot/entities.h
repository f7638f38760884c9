#pragma once

#include "export/godot/game_project.h"
#include "export/godot/node_tree.h"
#include "export/godot/shapes.h"

namespace q3kiln::godot {

/// The map's entities as nodes, with their bodies.
class Entities {
public:
    /// `paths` has one for each of the scene's nodes.
    Entities(const Scene& scene, const Level& level, const GameProject& project, const std::vector<NodePath>& paths);

    /// Adds one of the scene's nodes that is an entity. Returns whether its mesh is to be shown, as that of a prop is
    /// not if the prop has a scene.
    bool add(std::size_t index, NodeTree& tree);

private:
    TextProperties metadataOf(std::size_t index, const EntityClass* known, NodeTree& tree);
    TextProperties placeOf(const SceneNode& entity, const EntityClass& own, bool isPoint) const;
    /// In the space of its node.
    std::map<Filling, std::vector<Shape>> shapesFor(const SceneNode& entity, bool isTrigger) const;

    const Scene& scene_;
    const Level& level_;
    const GameProject& project_;
    const std::vector<NodePath>& paths_;
    std::multimap<std::string, std::size_t> named_;         ///< by targetname, in lower case
    std::map<const EntityClass*, std::string> definitions_; ///< those that the tree has
};

/// An entity's keys as a table of strings.
std::string keysOf(const Entity& entity);

} // namespace q3kiln::godot
