#pragma once

#include "export/godot/text_resource.h"

#include <map>

namespace q3kiln::godot {

/// A node of a scene file that has been read.
struct PlacedNode {
    std::string name;
    std::string parent;
    bool isInstance = false;
    /// It makes no node, and only changes one of the scene that this one inherits.
    bool isOverride = false;
    TextProperties properties; ///< a reference to another file has become that file's path
};

/// By their paths. The root is left out.
using PlacedNodes = std::map<std::string, PlacedNode>;

PlacedNodes nodesOf(std::string_view scene);

/// A sentence for each change in the user's scene that a rebake has left without the thing that it was made to.
std::vector<std::string> strandedChanges(const PlacedNodes& own, const PlacedNodes& before, const PlacedNodes& after);

} // namespace q3kiln::godot
