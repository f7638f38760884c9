#include "bsp/file/shared_grid.h"

#include "bsp/file/records.h"

#include <unordered_map>

namespace q3kiln::bsp_file {
namespace {

constexpr std::size_t kMostRecords = 0xFFFF;

/// The same for points whose bytes lie in the same steps.
std::string keyOf(GridPoint point, int step) {
    for (int slot = 0; slot < kStyleSlots; ++slot) {
        point.ambient[slot] = IVec3(point.ambient[slot]) / step;
        point.directed[slot] = IVec3(point.directed[slot]) / step;
    }
    point.polar = static_cast<std::uint8_t>(point.polar / step);
    point.azimuth = static_cast<std::uint8_t>(point.azimuth / step);
    return encodeRecord(dialectOf(BspFormat::Rbsp), point);
}

std::optional<SharedGrid> sharedInSteps(const std::vector<GridPoint>& grid, int step) {
    SharedGrid shared;
    std::unordered_map<std::string, std::size_t> numbers;
    for (const GridPoint& point : grid) {
        // The engine takes a black point for one inside a wall, so no other may share its record.
        const bool isBlack = point.ambient[0] == Rgb8{0} && point.directed[0] == Rgb8{0};
        const auto [entry, isNew] = numbers.try_emplace(keyOf(point, step) + (isBlack ? '0' : '1'), numbers.size());
        if (numbers.size() > kMostRecords)
            return std::nullopt;
        if (isNew)
            shared.records.push_back(point);
        shared.indices.push_back(static_cast<std::uint16_t>(entry->second));
    }
    return shared;
}

} // namespace

SharedGrid sharedGrid(const std::vector<GridPoint>& grid) {
    for (int step = 1; step < 512; step += 1 + step / 4)
        if (std::optional<SharedGrid> shared = sharedInSteps(grid, step))
            return std::move(*shared);
    throw Error("the lightgrid has too many mixes of light styles for this format; raise worldspawn's gridsize");
}

} // namespace q3kiln::bsp_file
