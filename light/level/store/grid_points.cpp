#include "light/level/store/grid_points.h"

#include "core/parallel.h"
#include "light/level/store/tone.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// Of the places from `first` up to `end`. A point inside a wall takes the darker side, so that it carries no light
/// through.
std::size_t darkest(const std::vector<AmbientAndDirected>& light, std::size_t first, std::size_t end) {
    const auto brightness = [](const AmbientAndDirected& at) { return luminance(at.ambient + at.directed); };
    const auto places = std::span(light).subspan(first, end - first);
    return first + (std::ranges::min_element(places, {}, brightness) - places.begin());
}

/// The engine adds the two parts as they are stored, so the directed one is what it adds to the encoded whole.
AmbientAndDirected encodedParts(const AmbientAndDirected& sum, float gamma) {
    if (gamma == 1)
        return sum;
    const Vec3 ambient = encodedSum(sum.ambient, gamma);
    return {ambient, encodedSum(sum.ambient + sum.directed, gamma) - ambient};
}

GridPoint gridPoint(const VolumeLight& light, std::size_t first, std::size_t end, const Solution& solution,
                    const LightLimits& limits, const LightOptions& options) {
    const auto bytes = [&](const Vec3& colour) {
        return toBytes(
            storedLevels(applyTone(colour * options.grid.scale, options.tone), limits.maxLight, options.tone),
            options.tone);
    };
    const auto lightOf = [&](std::size_t style) {
        AmbientAndDirected sum = light.styles[style][darkest(light.styles[style], first, end)];
        if (style == 0)
            sum.ambient = glm::max(sum.ambient, limits.minGridLight);
        return encodedParts(sum, limits.gamma);
    };
    GridPoint point;
    const AmbientAndDirected steady = lightOf(0);
    point.ambient[0] = bytes(steady.ambient * options.grid.ambientScale);
    point.directed[0] = bytes(steady.directed);
    // The engine skips a point with no ambient light, and would light a dark room from the far side of its wall.
    if (point.ambient[0] == Rgb8{0})
        point.ambient[0] = Rgb8{1};
    setGridDirection(point, light.directions[darkest(light.styles[0], first, end)]);

    std::vector<std::pair<float, std::size_t>> byPeak;
    for (std::size_t style = 1; style < light.styles.size(); ++style)
        if (const float peak = largest(lightOf(style).directed); peak >= 1)
            byPeak.emplace_back(-peak, style);
    std::sort(byPeak.begin(), byPeak.end());
    for (std::size_t slot = 1; slot < kStyleSlots && slot <= byPeak.size(); ++slot) {
        const std::size_t style = byPeak[slot - 1].second;
        point.styles[slot] = static_cast<std::uint8_t>(solution.styles[style].style);
        point.ambient[slot] = bytes(lightOf(style).ambient * options.grid.ambientScale);
        point.directed[slot] = bytes(lightOf(style).directed);
    }
    return point;
}

} // namespace

std::vector<GridPoint> gridPoints(const GridPlaces& places, const VolumeLight& light, const Solution& solution,
                                  const LightLimits& limits, const LightOptions& options) {
    const std::vector<std::size_t>& owners = places.owners;
    std::vector<GridPoint> points(places.pointCount);
    parallelForRanges(owners.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t place = first; place < end; ++place) {
            if (place > 0 && owners[place - 1] == owners[place])
                continue;
            std::size_t next = place + 1;
            while (next < owners.size() && owners[next] == owners[place])
                ++next;
            points[owners[place]] = gridPoint(light, place, next, solution, limits, options);
        }
    });
    return points;
}

} // namespace q3kiln
