#pragma once

#include "bsp/compile/cells.h"
#include "bsp/compile/solid.h"

namespace q3kiln {

struct Flood {
    /// For each leaf, whether it belongs to the level. If that is not sealed, all do but those inside walls.
    std::vector<bool> open;
    bool sealed = false;
    /// Which of the starts is nearest the leak; -1 if there is no leak, or if all starts are inside walls.
    int leakingStart = -1;
    /// From the outside to that start.
    std::vector<DVec3> leakPath;
    /// The narrowest place on the path, which is most likely the hole.
    DVec3 gap{0};
    /// If the level is sealed only because cracks count as closed: the width of the one at `gap`. Otherwise 0.
    double crackWidth = 0;
};

/// For each leaf, whether it is outside every sealing solid.
std::vector<bool> leavesInAir(const Cells& cells, const std::vector<Solid>& solids);

/// Finds the space that can be reached from `starts`. Each face of a sealing solid must be a splitter of `cells`.
Flood floodFrom(const std::vector<DVec3>& starts, const Cells& cells, const std::vector<Solid>& solids);

} // namespace q3kiln
