#pragma once

#include "bsp/compile/tree.h"

namespace q3kiln {

/// What lies beyond the tree's bounds.
constexpr int kOutside = -1;

/// Where two leaves touch.
struct Contact {
    Winding winding;             ///< counter-clockwise seen from the first leaf
    std::array<int, 2> leaves{}; ///< in front of the node and behind it; the second may be kOutside
    int node = -1;               ///< -1 on the tree's bounds
    /// A hairline, such as imprecise brushes leave between them. It neither leaks nor joins areas.
    bool narrow = false;

    int across(int leaf) const { return leaves[leaves[0] == leaf ? 1 : 0]; }
};

/// The shape of a leaf. One with no contacts has no volume.
struct Cell {
    std::vector<int> contacts;
    DBounds bounds;
    DVec3 centre{0};
};

/// A tree, and which of its leaves touch.
struct Cells {
    Tree tree;
    std::vector<Contact> contacts;
    std::vector<Cell> leaves;

    /// Whether the contact lies in a splitter of that kind.
    bool isMarked(const Contact& contact, SplitterKind kind) const;
};

Cells makeCells(Tree tree);

double widthOf(const Winding& winding, const DVec3& normal);

} // namespace q3kiln
