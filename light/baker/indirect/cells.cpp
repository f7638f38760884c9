#include "light/baker/indirect/cells.h"

#include <algorithm>
#include <numeric>

namespace q3kiln {

LuxelCells::LuxelCells(const Layout& layout, Coarsening coarsening)
    : layout_(layout), coarsening_(std::move(coarsening)), cellCounts_(layout.receivers.size()),
      firstSpares_(layout.stretches.size() + 1) {
    const auto count = static_cast<int>(layout.receivers.size());
    parallelFor(layout.stretches.size(), [&](std::size_t number) {
        const Stretch& stretch = layout.stretches[number];
        for (const LuxelCell& cell : stretch.cells.of(layout.cells))
            for (const int receiver : cell)
                ++cellCounts_[receiver];
        firstSpares_[number] = 3 * static_cast<int>(std::ranges::count(stretch.receivers.of(cellCounts_), 0));
    });
    std::exclusive_scan(firstSpares_.begin(), firstSpares_.end(), firstSpares_.begin(), count);
    slots_ = largeVector<Slot>(firstSpares_.back());
    parallelFor(layout.stretches.size(), [&](std::size_t number) {
        const auto [first, end] = layout.stretches[number].receivers;
        for (int receiver = first, spare = firstSpares_[number]; receiver < end; ++receiver) {
            const bool alone = cellCounts_[receiver] == 0;
            slots_[receiver] = {receiver, alone ? 0 : phaseOf(layout.latticePoints[receiver])};
            for (int phase = 1; alone && phase < 4; ++phase)
                slots_[spare++] = {receiver, phase};
        }
    });
    for (int slot = count; !coarsening_.standIns.empty() && slot < std::ssize(slots_); ++slot)
        coarsening_.standIns.push_back(slot);
}

template <class Value, class ValueAt>
void LuxelCells::spread(const Stretch& stretch, const ValueAt& valueAt, Value* sums) const {
    const int first = stretch.receivers.first;
    for (const auto& [a, b, c, d] : stretch.cells.of(layout_.cells)) {
        const Value sum = (valueAt(a) + valueAt(b)) + (valueAt(c) + valueAt(d));
        sums[a - first] += sum;
        sums[b - first] += sum;
        sums[c - first] += sum;
        sums[d - first] += sum;
    }
}

template <class Value>
std::vector<Value> LuxelCells::combine(std::vector<Value> bySlot) const {
    if (bySlot.empty())
        return {};
    parallelFor(layout_.stretches.size(), [&](std::size_t number) {
        const Stretch& stretch = layout_.stretches[number];
        const auto [first, end] = stretch.receivers;
        const auto valueAt = [&](int slot) { return bySlot[standIn(slot)]; };
        std::vector<Value> sums(end - first, Value{0});
        spread(stretch, valueAt, sums.data());
        for (int receiver = first, spare = firstSpares_[number]; receiver < end; ++receiver) {
            if (cellCounts_[receiver] == 0) {
                sums[receiver - first] =
                    (valueAt(receiver) + valueAt(spare)) + (valueAt(spare + 1) + valueAt(spare + 2));
                spare += 3;
            }
        }
        for (int receiver = first; receiver < end; ++receiver)
            bySlot[receiver] = sums[receiver - first] / (4 * std::max<float>(cellCounts_[receiver], 1));
    });
    bySlot.resize(cellCounts_.size());
    return smoothed(std::move(bySlot), coarsening_.passes);
}

LightField LuxelCells::combine(LightField bySlot) const {
    bySlot.colour = combine(std::move(bySlot.colour));
    bySlot.direction = combine(std::move(bySlot.direction));
    return bySlot;
}

template <class Value>
std::vector<Value> LuxelCells::smoothed(std::vector<Value> values, const Passes& passes) const {
    parallelFor(values.empty() || passes.empty() ? 0 : layout_.stretches.size(), [&](std::size_t number) {
        const Stretch& stretch = layout_.stretches[number];
        const auto [first, end] = stretch.receivers;
        const int most = stretch.cells.size() == 0 ? 0 : std::ranges::max(stretch.receivers.of(passes));
        std::vector<Value> sums(most == 0 ? 0 : end - first, Value{0});
        for (int pass = 0; pass < most; ++pass) {
            spread(stretch, [&](int receiver) { return values[receiver]; }, sums.data());
            for (int receiver = first; receiver < end; ++receiver) {
                // At a border, the cells alone would pull the value half a luxel inward. The receiver's own value
                // makes up for the missing cells.
                constexpr std::array<float, 5> kOwnWeights{1, 2, 4, 4, 0};
                const int around = cellCounts_[receiver];
                const float own = kOwnWeights[std::min(around, 4)];
                if (passes[receiver] > pass)
                    values[receiver] =
                        (sums[receiver - first] + values[receiver] * own) / (own + 4 * static_cast<float>(around));
                sums[receiver - first] = Value{0};
            }
        }
    });
    return values;
}

template std::vector<float> LuxelCells::combine(std::vector<float>) const;
template std::vector<Vec3> LuxelCells::combine(std::vector<Vec3>) const;
template std::vector<Vec4> LuxelCells::combine(std::vector<Vec4>) const;
template std::vector<float> LuxelCells::smoothed(std::vector<float>, const Passes&) const;
template std::vector<Vec3> LuxelCells::smoothed(std::vector<Vec3>, const Passes&) const;
template std::vector<Vec4> LuxelCells::smoothed(std::vector<Vec4>, const Passes&) const;

} // namespace q3kiln
