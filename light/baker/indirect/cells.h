#pragma once

#include "light/baker/charts/layout.h"
#include "light/baker/indirect/coarsening.h"
#include "light/baker/work/field.h"
#include "light/baker/work/tiles.h"

namespace q3kiln {

/// The slots that take sampled light, and the filter that puts it together again.
///
/// The four slots of a cell each take a different quarter of the samples, and every cell has the same samples. So the
/// mean of a cell has no grain, and the mean of the cells around a luxel is the filter (1 2 1) x (1 2 1).
/// Slot n is receiver n. A receiver that is in no cell gets three more slots, after all those, and a cell to itself.
class LuxelCells {
public:
    /// The layout must outlive it.
    explicit LuxelCells(const Layout& layout, Coarsening coarsening = {});

    const std::vector<Slot>& slots() const { return slots_; }
    /// For each slot, the one that is traced for it; empty if each is its own.
    std::span<const int> standIns() const { return coarsening_.standIns; }
    int standIn(int slot) const { return coarsening_.standIns.empty() ? slot : coarsening_.standIns[slot]; }

    /// From a value for each slot that is traced, one for each receiver.
    template <class Value>
    std::vector<Value> combine(std::vector<Value> bySlot) const;
    LightField combine(LightField bySlot) const;

    /// Filters each receiver's value as many times more as `passes` says for it.
    template <class Value>
    std::vector<Value> smoothed(std::vector<Value> values, const Passes& passes) const;

private:
    /// Adds the sum of each cell's values to those of its corners, which are counted from the stretch's first.
    template <class Value, class ValueAt>
    void spread(const Stretch& stretch, const ValueAt& valueAt, Value* sums) const;

    const Layout& layout_;
    Coarsening coarsening_;
    std::vector<Slot> slots_;
    std::vector<std::uint8_t> cellCounts_; ///< for each receiver, how many cells it is a corner of
    std::vector<int> firstSpares_;         ///< for each stretch, the first slot that is no receiver's own
};

} // namespace q3kiln
