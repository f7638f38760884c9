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
    std::vector<Vec3> combine(const std::vector<Vec3>& bySlot) const;
    LightField combine(const LightField& bySlot) const;

    /// Filters a value for each receiver once more. Where `passes` is given, only the receivers for which it is
    /// above `pass`.
    void smooth(LightField& field, const std::vector<int>* passes = nullptr, int pass = 0) const;

private:
    std::vector<Vec3> filter(const std::vector<Vec3>& values, bool bySlot) const;
    void smooth(std::vector<Vec3>& values, const std::vector<int>* passes, int pass) const;

    Coarsening coarsening_;
    std::vector<Slot> slots_;
    std::vector<LuxelCell> cells_;
    IndexGroups cellsAround_; ///< for each receiver
};

} // namespace q3kiln
