#pragma once

#include "core/index_groups.h"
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
    explicit LuxelCells(const Layout& layout, Coarsening coarsening = {});

    const std::vector<Slot>& slots() const { return slots_; }
    const std::vector<LuxelCell>& cells() const { return cells_; }
    /// For each slot, the one that is traced for it; empty if each is its own.
    std::span<const int> standIns() const { return coarsening_.standIns; }
    int standIn(int slot) const { return coarsening_.standIns.empty() ? slot : coarsening_.standIns[slot]; }

    /// From a value for each slot that is traced, one for each receiver.
    template <class Value>
    std::vector<Value> combine(const std::vector<Value>& bySlot) const;
    LightField combine(const LightField& bySlot) const;

    /// Filters each receiver's value as many times more as `passes` says for it.
    template <class Value>
    std::vector<Value> smoothed(std::vector<Value> values, const std::vector<int>& passes) const;

private:
    /// Four times the mean of each cell.
    template <class Value>
    void sumCells(const std::vector<Value>& values, std::vector<Value>& sums) const;
    /// With `ownWeight` for a value of the receiver's own.
    template <class Value>
    Value meanAround(std::size_t receiver, const std::vector<Value>& sums, const Value& own, float ownWeight) const;

    Coarsening coarsening_;
    std::vector<Slot> slots_;
    std::vector<LuxelCell> cells_;
    IndexGroups cellsAround_; ///< for each receiver
};

} // namespace q3kiln
