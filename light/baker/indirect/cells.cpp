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

std::vector<Vec3> LuxelCells::filter(const std::vector<Vec3>& values, bool bySlot) const {
    if (values.empty())
        return {};
    std::vector<Vec3> sums(cells_.size());
    parallelForRanges(cells_.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index) {
            const auto& [a, b, c, d] = cells_[index];
            const bool alone = !bySlot && static_cast<std::size_t>(b) >= values.size();
            sums[index] = alone ? values[a] * 4.0F : (values[a] + values[b]) + (values[c] + values[d]);
        }
    });
    std::vector<Vec3> filtered(cellsAround_.size());
    parallelForRanges(filtered.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t receiver = first; receiver < end; ++receiver) {
            const std::span<const int> around = cellsAround_[receiver];
            // At a border, the cells alone would pull the value half a luxel inward. The receiver's own value makes
            // up for the missing cells, unless it holds only its quarter of the samples.
            const float own = bySlot || around.size() >= 4 ? 0 : around.size() == 1 ? 2 : 4;
            Vec3 sum = values[receiver] * own;
            for (const int cell : around)
                sum += sums[cell];
            filtered[receiver] = sum / (own + 4 * static_cast<float>(around.size()));
        }
    });
    return filtered;
}

std::vector<Vec3> LuxelCells::combine(const std::vector<Vec3>& bySlot) const {
    if (coarsening_.standIns.empty() || bySlot.empty())
        return filter(bySlot, true);
    std::vector<Vec3> values(bySlot.size());
    std::ranges::transform(coarsening_.standIns, values.begin(), [&](int traced) { return bySlot[traced]; });
    values = filter(values, true);
    for (int pass = 0, most = std::ranges::max(coarsening_.passes); pass < most; ++pass)
        smooth(values, &coarsening_.passes, pass);
    return values;
}

LightField LuxelCells::combine(const LightField& bySlot) const {
    LightField field;
    field.colour = combine(bySlot.colour);
    field.direction = combine(bySlot.direction);
    return field;
}

void LuxelCells::smooth(LightField& field, const std::vector<int>* passes, int pass) const {
    smooth(field.colour, passes, pass);
    smooth(field.direction, passes, pass);
}

void LuxelCells::smooth(std::vector<Vec3>& values, const std::vector<int>* passes, int pass) const {
    std::vector<Vec3> filtered = filter(values, false);
    for (std::size_t receiver = 0; passes != nullptr && receiver < filtered.size(); ++receiver)
        if ((*passes)[receiver] <= pass)
            filtered[receiver] = values[receiver];
    values = std::move(filtered);
}

} // namespace q3kiln
