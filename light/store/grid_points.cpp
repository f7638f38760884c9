#include "light/store/grid_points.h"

#include "core/parallel.h"
#include "light/store/tone.h"

#include <algorithm>

namespace q3kiln {
namespace {

GridPoint gridPoint(const GridSolution& grid, std::size_t index, const Solution& solution, const BakeJob& job) {
    const LightOptions& options = job.options;
    const auto bytes = [&](const Vec3& light) {
        return toBytes(
            storedLevels(applyTone(light * options.grid.scale, options.tone), job.sources.world.maxLight, options.tone),
            options.tone);
    };
    GridPoint point;
    const GridLight& steady = grid.layers[0][index];
    point.ambient[0] = bytes(glm::max(steady.ambient, job.sources.world.minGridLight) * options.grid.ambientScale);
    point.directed[0] = bytes(steady.directed);
    // The engine skips a point with no ambient light, and would light a dark room from the far side of its wall.
    if (point.ambient[0] == Rgb8{0})
        point.ambient[0] = Rgb8{1};
    setGridDirection(point, grid.points[index].direction);

    std::vector<std::pair<float, std::size_t>> byPeak;
    for (std::size_t layer = 1; layer < grid.layers.size(); ++layer)
        if (const float peak = largest(grid.layers[layer][index].directed); peak >= 1)
            byPeak.emplace_back(-peak, layer);
    std::sort(byPeak.begin(), byPeak.end());
    for (std::size_t place = 1; place < kStyleSlots && place <= byPeak.size(); ++place) {
        const std::size_t layer = byPeak[place - 1].second;
        point.styles[place] = static_cast<std::uint8_t>(solution.layers[layer].style);
        point.ambient[place] = bytes(grid.layers[layer][index].ambient * options.grid.ambientScale);
        point.directed[place] = bytes(grid.layers[layer][index].directed);
    }
    return point;
}

} // namespace

std::vector<GridPoint> gridPoints(const GridSolution& grid, const Solution& solution, const BakeJob& job) {
    std::vector<GridPoint> points(grid.points.size());
    parallelForRanges(points.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index)
            if (grid.points[index].open)
                points[index] = gridPoint(grid, index, solution, job);
    });
    return points;
}

} // namespace q3kiln
