#pragma once

#include "export/godot/walls.h"

namespace q3kiln::godot {

/// A box, cut by planes along the axes until no part holds two rooms.
struct RoomTree {
    int room = -1; ///< of a leaf; -1 if it is all wall
    int axis = -1; ///< -1: a leaf
    float at = 0;
    std::vector<RoomTree> sides; ///< below `at`, and above it
};

/// The pieces of open space that walls make of one cell of the lightgrid.
struct Rooms {
    std::vector<std::vector<Vec3>> samples; ///< for each room, some points in it
    RoomTree tree;
};

/// `walls` are those near `cell`. Gaps that are narrower than 16 units may be missed.
Rooms roomsOf(const Bounds& cell, const Walls::Near& walls, const Level& level);

} // namespace q3kiln::godot
