#include "bsp/vis/far_plane.h"

#include "bsp/settings/entity_keys.h"
#include "core/parallel.h"
#include "core/text.h"
#include "q3kiln/bsp/flags.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

/// The suffix o measures between centres, e between nearest edges, and r or none between bounding spheres.
double separation(const DBounds& a, const DBounds& b, char suffix) {
    if (suffix == 'e')
        return glm::length(glm::max(glm::max(a.min - b.max, b.min - a.max), DVec3{0}));
    const double betweenCentres = glm::distance(a.centre(), b.centre());
    return suffix == 'o' ? betweenCentres : betweenCentres - (glm::length(a.size()) + glm::length(b.size())) / 2;
}

bool touchesSky(const Level& level, const Leaf& leaf) {
    return std::any_of(leaf.surfaces.begin(), leaf.surfaces.end(), [&](int surface) {
        return (level.shaders[level.surfaces[surface].shader].surfaceFlags & surface_flags::kSky) != 0;
    });
}

} // namespace

void applyFarPlane(const Level& level, const LevelPortals& portals, BitMatrix& visible, Diagnostics& diagnostics) {
    const std::string_view value = worldKey("_farplanedist").text(level.entities[0]);
    std::string text = lowerCase(value.substr(0, value.find_last_not_of(" \t") + 1));
    if (text.empty())
        return;
    const char suffix = text.back();
    if (suffix == 'o' || suffix == 'r' || suffix == 'e')
        text.pop_back();
    const std::vector<double> numbers = leadingNumbers(text);
    if (numbers.empty() || numbers[0] < 0)
        diagnostics.warn(fmt::format("the far plane \"{}\" is ignored; give a distance such as 4096 or 4096e", value),
                         {.entity = 0});
    if (numbers.empty() || numbers[0] <= 0)
        return;

    std::vector<bool> sky;
    sky.reserve(portals.leaves.size());
    for (const int leaf : portals.leaves)
        sky.push_back(touchesSky(level, level.leaves[leaf]));
    parallelFor(sky.size(), [&](std::size_t from) {
        const BitRow row = visible[static_cast<int>(from)];
        forEachBit(row, [&](int to) {
            if (!sky[from] && !sky[to] && separation(portals.bounds[from], portals.bounds[to], suffix) > numbers[0])
                clearBit(row, to);
        });
    });
    for (const Portal& portal : portals.graph.portals) {
        setBit(visible[portal.front], portal.back);
        setBit(visible[portal.back], portal.front);
    }
}

} // namespace q3kiln
