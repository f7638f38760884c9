#pragma once

#include "export/godot/node_tree.h"
#include "export/godot/shapes.h"

namespace q3kiln::godot {

/// A body or an area of Godot's.
struct BodyKind {
    const char* name; ///< of its node, after that of its owner
    const char* type;
    std::uint32_t layer;
    const char* liquid = nullptr;

    TextProperties properties() const;
};

BodyKind bodyKindOf(Filling filling, bool moves);
BodyKind triggerKind();

void addShapes(const std::vector<Shape>& shapes, const NodePath& body, NodeTree& tree);

/// Adds a body below `owner` for each filling, and an area for each pool of liquid.
void addBodies(const std::map<Filling, std::vector<Shape>>& shapes, const NodePath& owner, bool moves, bool isTrigger,
               NodeTree& tree);

} // namespace q3kiln::godot
