#pragma once

#include "bsp/compile/cells.h"

namespace q3kiln {

// A crack is a gap that nobody can have meant: it is thin, and its corners are off the editor's finest grid. Seen from
// its edge it is a thin contact. Seen from its side it is a sliver, a leaf that lies flat against a broad contact.

/// The width of the crack that a contact is, or leads into in `leaf`. 0 if there is none.
double crackWidthAt(const Cells& cells, const Contact& contact, int leaf);

/// Where a contact leads if cracks count as closed: straight across a sliver, but never along it.
struct Crossing {
    std::vector<int> slivers;
    std::vector<int> leaves;
};
Crossing crossInto(const Cells& cells, const std::vector<bool>& inAir, const Contact& contact, int leaf);

/// If a part of a face has fallen into a sliver, the leaves that see it through that. A sliver may count as solid,
/// since its centre speaks for it, but it hides nothing.
std::vector<int> leavesBeyondSliver(const Cells& cells, const Winding& part, int leaf);

} // namespace q3kiln
