#include "bsp/level/level_queries.h"

#include "bsp/settings/entity_keys.h"
#include "core/text.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

/// The engine's step for a grid point's two angles.
constexpr double kGridAngleStep = 2 * std::numbers::pi / 256;

} // namespace

int leafAt(const Level& level, const Vec3& point) {
    int child = 0;
    while (child >= 0) {
        const Node& node = level.nodes[child];
        child = node.children[level.planes[node.plane].distanceTo(point) >= 0 ? 0 : 1];
    }
    return -child - 1;
}

std::uint32_t contentsAt(const Level& level, const Vec3& point) {
    const auto isBehind = [&](const BrushSide& side) { return level.planes[side.plane].distanceTo(point) <= 0; };
    std::uint32_t found = 0;
    for (const int index : level.leaves[leafAt(level, point)].brushes) {
        const Brush& brush = level.brushes[index];
        if (!brush.sides.empty() && std::all_of(brush.sides.begin(), brush.sides.end(), isBehind))
            found |= level.shaders[brush.shader].contents;
    }
    return found;
}

std::vector<int> modelEntities(const Level& level) {
    std::vector<int> entities(level.models.size(), -1);
    entities.front() = 0;
    for (std::size_t i = 1; i < level.entities.size(); ++i) {
        const std::string_view name = level.entities[i].text({"model"});
        const double model = name.starts_with('*') ? parseNumber(name.substr(1)).value_or(0) : 0;
        if (model < 1 || model >= static_cast<double>(entities.size()))
            continue;
        // A clone may come before its original, which stands where the model was built.
        int& owner = entities[static_cast<int>(model)];
        if (owner < 0 || !cloneKey("_clonename").text(level.entities[i]).empty())
            owner = static_cast<int>(i);
    }
    return entities;
}

std::vector<Vec3> surfaceOffsets(const Level& level) {
    std::vector<Vec3> offsets(level.surfaces.size(), Vec3{0});
    const std::vector<int> entities = modelEntities(level);
    for (std::size_t i = 1; i < level.models.size(); ++i) {
        if (entities[i] < 0)
            continue;
        const Vec3 origin = glm::clamp(level.entities[entities[i]].origin(), -1e9, 1e9);
        std::fill_n(offsets.begin() + level.models[i].firstSurface, level.models[i].surfaceCount, origin);
    }
    return offsets;
}

GridLayout gridLayout(const Level& level) {
    // Keeps the product of three counts within 64 bits, whatever the bounds and the spacing.
    constexpr float kMostPoints = 1 << 20;
    GridLayout layout;
    const std::vector<double> written = leadingNumbers(worldKey("gridsize").text(level.entities.front()));
    const Bounds& world = level.models.front().bounds;
    for (int axis = 0; axis < 3; ++axis) {
        if (static_cast<std::size_t>(axis) < written.size() && written[axis] >= 1e-3 && written[axis] <= 1e9)
            layout.spacing[axis] = static_cast<float>(written[axis]);
        const float first = std::ceil(world.min[axis] / layout.spacing[axis]);
        const float count = std::floor(world.max[axis] / layout.spacing[axis]) - first + 1;
        layout.origin[axis] = first * layout.spacing[axis];
        layout.counts[axis] = count > 0 ? static_cast<int>(std::min(count, kMostPoints)) : 0;
    }
    return layout;
}

Vec3 gridDirection(const GridPoint& point) {
    const double polar = point.polar * kGridAngleStep;
    const double azimuth = point.azimuth * kGridAngleStep;
    return DVec3{std::cos(azimuth) * std::sin(polar), std::sin(azimuth) * std::sin(polar), std::cos(polar)};
}

void setGridDirection(GridPoint& point, const Vec3& direction) {
    const DVec3 unit = unitOr(DVec3(direction), DVec3{0, 0, 1});
    const auto toByte = [](double angle) { return static_cast<std::uint8_t>(std::lround(angle / kGridAngleStep)); };
    point.polar = toByte(std::acos(std::clamp(unit.z, -1.0, 1.0)));
    point.azimuth = point.polar % 128 == 0 ? 0 : toByte(std::atan2(unit.y, unit.x));
}

Vec3 shiftLight(const Vec3& stored, int shift) {
    const Vec3 shifted = stored * std::ldexp(1.0F, shift);
    const float peak = largest(shifted);
    return peak > 255 ? shifted / peak * 255.0F : shifted;
}

} // namespace q3kiln
