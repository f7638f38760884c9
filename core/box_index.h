#pragma once

#include "q3kiln/core/math.h"

#include <span>
#include <vector>

namespace q3kiln {

/// A hierarchy over boxes, which finds those near a place without looking at the rest.
class BoxIndex {
public:
    explicit BoxIndex(const std::vector<DBounds>& boxes);

    /// Calls `visit(i)` for each box that `accepts`, which must also accept any box around an accepted one. Equal boxes
    /// come in their order.
    template <class Accepts, class Visit>
    void search(const Accepts& accepts, const Visit& visit) const {
        for (std::size_t at = 0; at < entries_.size();) {
            const Entry& entry = entries_[at];
            const bool accepted = accepts(entry.bounds);
            if (accepted && entry.size == 1)
                visit(entry.box);
            at += accepted ? 1 : entry.size;
        }
    }

    template <class Visit>
    void overlapping(const DBounds& bounds, const Visit& visit) const {
        search([&](const DBounds& box) { return box.overlaps(bounds); }, visit);
    }

private:
    /// In depth-first order, so that `size` entries further on is the next branch.
    struct Entry {
        DBounds bounds;
        int size = 1;
        int box = 0;
    };
    /// Fills the entries from `at` on.
    void add(std::span<Entry> boxes, std::size_t at);

    std::vector<Entry> entries_;
};

/// For each point, the first of those that it is joined to by steps of at most `reach` on each axis.
std::vector<int> groupNearPoints(const std::vector<DVec3>& points, double reach);

} // namespace q3kiln
