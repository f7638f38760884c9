#pragma once

#include "export/godot/game_project.h"
#include "export/godot/node_tree.h"
#include "export/godot/placed_nodes.h"
#include "export/scene/scene.h"

namespace q3kiln::godot {

/// Where in its own space a brush entity's node lies: at its origin if it has one, or else in its middle.
Vec3 pivotOf(const SceneNode& entity);

/// One for each of the scene's nodes. The user's changes are tied to names, so an entity keeps the name of the nearest
/// of its kind in the level as it was `before`, and a new one gets no number that is there or in the user's `own`
/// scene.
std::vector<NodePath> nodePaths(const Scene& scene, const Level& level, const GameProject& project,
                                const PlacedNodes& before, const PlacedNodes& own);

} // namespace q3kiln::godot
