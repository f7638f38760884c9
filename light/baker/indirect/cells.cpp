#include "light/baker/indirect/cells.h"

#include "core/parallel.h"

#include <algorithm>

namespace q3kiln {

LuxelCells::LuxelCells(const Layout& layout, Coarsening coarsening)
    : coarsening_(std::move(coarsening)), cells_(layout.cells) {
    const auto count = static_cast<int>(layout.receivers.size());
    slots_.reserve(count + count / 4);
    std::vector<char> inCell(count);
    for (const LuxelCell& cell : cells_)
        for (const int receiver : cell)
            inCell[receiver] = 1;
    for (int receiver = 0; receiver < count; ++receiver)
        slots_.push_back({receiver, inCell[receiver] != 0 ? phaseOf(layout.latticePoints[receiver]) : 0});
    for (int receiver = 0; receiver < count; ++receiver) {
        if (inCell[receiver] != 0)
            continue;
        const auto next = static_cast<int>(slots_.size());
        cells_.push_back({receiver, next, next + 1, next + 2});
        for (int phase = 1; phase < 4; ++phase)
            slots_.push_back({receiver, phase});
    }
    for (int slot = count; !coarsening_.standIns.empty() && slot < std::ssize(slots_); ++slot)
        coarsening_.standIns.push_back(slot);
    cellsAround_ = IndexGroups(count, [&](const auto& add) {
        for (std::size_t cell = 0; cell < cells_.size(); ++cell)
            for (const int slot : cells_[cell])
                if (slot < count)
                    add(slot, static_cast<int>(cell));
    });
}

template <class Value>
void LuxelCells::sumCells(const std::vector<Value>& values, std::vector<Value>& sums) const {
    sums.resize(cells_.size());
    parallelForRanges(cells_.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index) {
            const auto& [a, b, c, d] = cells_[index];
            const bool alone = static_cast<std::size_t>(b) >= values.size();
            sums[index] = alone ? values[a] * 4.0F : (values[a] + values[b]) + (values[c] + values[d]);
        }
    });
}

template <class Value>
Value LuxelCells::meanAround(std::size_t receiver, const std::vector<Value>& sums, const Value& own,
                             float ownWeight) const {
    const std::span<const int> around = cellsAround_[receiver];
    Value sum = own * ownWeight;
    for (const int cell : around)
        sum += sums[cell];
    return sum / (ownWeight + 4 * static_cast<float>(around.size()));
}

template <class Value>
std::vector<Value> LuxelCells::combine(const std::vector<Value>& bySlot) const {
    if (bySlot.empty())
        return {};
    std::vector<Value> values(coarsening_.standIns.size());
    std::ranges::transform(coarsening_.standIns, values.begin(), [&](int traced) { return bySlot[traced]; });
    std::vector<Value> sums;
    sumCells(values.empty() ? bySlot : values, sums);
    values.resize(cellsAround_.size());
    parallelForRanges(values.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t receiver = first; receiver < end; ++receiver)
            values[receiver] = meanAround(receiver, sums, Value{0}, 0);
    });
    return smoothed(std::move(values), coarsening_.passes);
}

LightField LuxelCells::combine(const LightField& bySlot) const {
    LightField field;
    field.colour = combine(bySlot.colour);
    field.direction = combine(bySlot.direction);
    return field;
}

template <class Value>
std::vector<Value> LuxelCells::smoothed(std::vector<Value> values, const std::vector<int>& passes) const {
    const int most = values.empty() || passes.empty() ? 0 : std::ranges::max(passes);
    std::vector<Value> sums;
    for (int pass = 0; pass < most; ++pass) {
        sumCells(values, sums);
        parallelForRanges(values.size(), [&](std::size_t first, std::size_t end) {
            for (std::size_t receiver = first; receiver < end; ++receiver) {
                // At a border, the cells alone would pull the value half a luxel inward. The receiver's own value
                // makes up for the missing cells.
                const std::size_t around = cellsAround_[receiver].size();
                if (passes[receiver] > pass)
                    values[receiver] = meanAround(receiver, sums, values[receiver],
                                                  around >= 4   ? 0
                                                  : around == 1 ? 2
                                                                : 4);
            }
        });
    }
    return values;
}

template std::vector<Vec3> LuxelCells::combine(const std::vector<Vec3>&) const;
template std::vector<Vec4> LuxelCells::combine(const std::vector<Vec4>&) const;
template std::vector<Vec3> LuxelCells::smoothed(std::vector<Vec3>, const std::vector<int>&) const;
template std::vector<Vec4> LuxelCells::smoothed(std::vector<Vec4>, const std::vector<int>&) const;

} // namespace q3kiln
