#include "bsp/compile/flood.h"

#include "bsp/compile/cracks.h"
#include "core/box_index.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// How a leaf was reached.
struct Step {
    int start = -1;
    int contact = -1;
    int from = -1;
};

void traceLeak(const Cells& cells, const std::vector<Step>& steps, int exit, const std::vector<DVec3>& starts,
               Flood& flood) {
    int leaf = cells.contacts[exit].leaves[0];
    flood.leakingStart = steps[leaf].start;
    flood.leakPath = {windingCentre(cells.contacts[exit].winding)};
    flood.gap = starts[flood.leakingStart];
    double smallest = std::numeric_limits<double>::max();
    while (steps[leaf].contact >= 0) {
        const Contact& contact = cells.contacts[steps[leaf].contact];
        flood.leakPath.push_back(windingCentre(contact.winding));
        // A crack, however long, is a likelier cause than any opening.
        const double crack = crackWidthAt(cells, contact, leaf);
        if (const double size = crack > 0 ? -1 / crack : windingArea(contact.winding); size < smallest) {
            smallest = size;
            flood.gap = flood.leakPath.back();
            flood.crackWidth = crack;
        }
        leaf = steps[leaf].from;
    }
    flood.leakPath.push_back(starts[flood.leakingStart]);
}

/// A leaf as thin as a needle has only narrow contacts, so no flood enters it. Filling it would hang a solid in the
/// air.
void openNeedles(const Cells& cells, const std::vector<bool>& inAir, std::vector<int> queue, std::vector<bool>& open) {
    const auto isNeedle = [&](int leaf) {
        const std::vector<int>& contacts = cells.leaves[leaf].contacts;
        return std::all_of(contacts.begin(), contacts.end(), [&](int i) { return cells.contacts[i].narrow; });
    };
    for (std::size_t next = 0; next < queue.size(); ++next) {
        for (const int contact : cells.leaves[queue[next]].contacts) {
            const int other = cells.contacts[contact].across(queue[next]);
            if (other != kOutside && inAir[other] && !open[other] && isNeedle(other)) {
                open[other] = true;
                queue.push_back(other);
            }
        }
    }
}

enum class Cracks { Open, Closed };

Flood floodThrough(const std::vector<DVec3>& starts, const Cells& cells, const std::vector<bool>& inAir,
                   Cracks cracks) {
    Flood unsealed{.open = inAir};
    std::vector<bool> reached(cells.leaves.size());
    std::vector<Step> steps(cells.leaves.size());
    std::vector<int> queue;
    std::vector<int> slivers;
    const auto enter = [&](int leaf, const Step& step) {
        if (inAir[leaf] && !reached[leaf]) {
            reached[leaf] = true;
            steps[leaf] = step;
            queue.push_back(leaf);
        }
    };
    // An entity that stands on the floor has its origin in the floor's plane.
    for (std::size_t start = 0; start < starts.size(); ++start)
        enter(cells.tree.leafAt(starts[start] + DVec3(0, 0, 1)), {static_cast<int>(start)});
    if (queue.empty())
        return unsealed;

    std::size_t next = 0;
    while (next < queue.size()) {
        const int leaf = queue[next++];
        for (const int index : cells.leaves[leaf].contacts) {
            const Contact& contact = cells.contacts[index];
            if (contact.narrow)
                continue;
            if (contact.across(leaf) == kOutside) {
                traceLeak(cells, steps, index, starts, unsealed);
                return unsealed;
            }
            const Step step{steps[leaf].start, index, leaf};
            if (cracks == Cracks::Open) {
                enter(contact.across(leaf), step);
                continue;
            }
            const Crossing crossing = crossInto(cells, inAir, contact, contact.across(leaf));
            for (const int beyond : crossing.leaves)
                enter(beyond, step);
            slivers.insert(slivers.end(), crossing.slivers.begin(), crossing.slivers.end());
        }
    }
    for (const int sliver : slivers)
        enter(sliver, {});
    openNeedles(cells, inAir, std::move(queue), reached);
    return {.open = std::move(reached), .sealed = true};
}

} // namespace

/// No wall crosses a leaf, so its centre speaks for all of it.
std::vector<bool> leavesInAir(const Cells& cells, const std::vector<Solid>& solids) {
    std::vector<const Solid*> walls;
    std::vector<DBounds> boxes;
    for (const Solid& solid : solids) {
        if (solid.seals()) {
            walls.push_back(&solid);
            boxes.push_back(solid.bounds.grown(kOnPlane));
        }
    }
    const BoxIndex index(boxes);
    std::vector<bool> inAir;
    for (const Cell& cell : cells.leaves) {
        bool air = !cell.contacts.empty();
        // The slack is for a centre on the seam between two walls.
        index.overlapping({cell.centre, cell.centre},
                          [&](int wall) { air = air && !walls[wall]->contains(cell.centre, 1e-6); });
        inAir.push_back(air);
    }
    return inAir;
}

Flood floodFrom(const std::vector<DVec3>& starts, const Cells& cells, const std::vector<Solid>& solids) {
    const std::vector<bool> inAir = leavesInAir(cells, solids);
    Flood strict = floodThrough(starts, cells, inAir, Cracks::Open);
    if (strict.crackWidth == 0)
        return strict;
    Flood lenient = floodThrough(starts, cells, inAir, Cracks::Closed);
    if (lenient.sealed) {
        lenient.gap = strict.gap;
        lenient.crackWidth = strict.crackWidth;
    }
    return lenient;
}

} // namespace q3kiln
