#include "bsp/tools/minimap.h"

#include "core/box_index.h"
#include "core/parallel.h"
#include "q3kiln/bsp/flags.h"
#include "q3kiln/core/diagnostics.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace q3kiln {
namespace {

using Values = BasicImage<float>;

bool shows(const Brush& brush, const Level& level) {
    bool solid = false;
    for (const BrushSide& side : brush.sides) {
        const LevelShader& shader = level.shaders[side.shader];
        if (shader.name == "noshader") // a bevel of q3map2's
            continue;
        if ((shader.surfaceFlags & surface_flags::kSky) != 0)
            return false;
        solid |= (shader.contents & contents::kSolid) != 0;
    }
    return solid;
}

/// Of the brush, along the vertical line through `point`.
float thicknessAt(const Vec2& point, const Brush& brush, const Level& level) {
    float bottom = std::numeric_limits<float>::lowest();
    float top = std::numeric_limits<float>::max();
    for (const BrushSide& side : brush.sides) {
        const Plane& plane = level.planes[side.plane];
        const float room = plane.dist - glm::dot(Vec2(plane.normal), point);
        if (plane.normal.z > 0)
            top = std::min(top, room / plane.normal.z);
        else if (plane.normal.z < 0)
            bottom = std::max(bottom, room / plane.normal.z);
        else if (room < 0)
            return 0;
    }
    return std::max(top - bottom, 0.0F);
}

Bounds coveredBox(Bounds box, const MinimapOptions& options) {
    if (!(largest(-box.size()) < 0))
        throw Error("the minimap's box has no volume; its first corner must be the lower on every axis");
    const Vec3 size = box.size();
    const Vec3 widening{std::max(size.y - size.x, 0.0F) / 2, std::max(size.x - size.y, 0.0F) / 2, 0};
    if (options.keepAspect)
        box = {box.min - widening, box.max + widening};
    const Vec3 border = box.size() * (options.border / (1 - 2 * options.border));
    return {box.min - border, box.max + border};
}

Values thicknesses(const Level& level, const Bounds& box, const MinimapOptions& options) {
    std::vector<const Brush*> brushes;
    std::vector<DBounds> outlines;
    for (const Brush& brush :
         std::span(level.brushes).subspan(level.models[0].firstBrush, level.models[0].brushCount)) {
        const auto reach = [&](int side) { return level.planes[brush.sides[side].plane].dist; };
        if (shows(brush, level)) {
            brushes.push_back(&brush);
            outlines.push_back({{-reach(0), -reach(2), 0}, {reach(1), reach(3), 0}});
        }
    }
    const BoxIndex index(outlines);
    const auto side = static_cast<int>(std::ceil(std::sqrt(options.samples)));
    Values values(options.size, options.size);
    parallelFor(options.size, [&](std::size_t row) {
        for (int x = 0; x < options.size; ++x) {
            float sum = 0;
            for (int sample = 0; sample < side * side; ++sample) {
                const IVec2 cell(x * side + sample % side, row * side + sample / side);
                const Vec2 point =
                    Vec2(box.min) + Vec2(box.size()) * ((Vec2(cell) + 0.5F) / static_cast<float>(options.size * side));
                index.overlapping({DVec3(point, 0), DVec3(point, 0)},
                                  [&](int brush) { sum += thicknessAt(point, *brushes[brush], level); });
            }
            values.at(x, options.size - 1 - static_cast<int>(row)) =
                sum / (box.size().z * static_cast<float>(side * side));
        }
    });
    return values;
}

void adjustLevels(Values& values, const MinimapOptions& options) {
    for (float& value : values.pixels)
        value = options.boost * value / ((options.boost - 1) * value + 1);
    const auto [least, most] = std::ranges::minmax(values.pixels);
    for (float& value : values.pixels) {
        if (options.autoLevel && most > least)
            value = (value - least) / (most - least);
        value = options.contrast * value + options.brightness;
    }
}

/// How far a value stands above each of its eight neighbours, summed. Outside the picture is 0.
float prominenceAt(int x, int y, const Values& values) {
    float sum = 9 * values.at(x, y);
    for (int row = std::max(y - 1, 0); row <= std::min(y + 1, values.height - 1); ++row)
        for (int column = std::max(x - 1, 0); column <= std::min(x + 1, values.width - 1); ++column)
            sum -= values.at(column, row);
    return sum;
}

} // namespace

Minimap drawMinimap(const Level& level, const MinimapOptions& options) {
    Minimap minimap{{options.size, options.size}, coveredBox(options.box.value_or(level.models[0].bounds), options)};
    Values values = thicknesses(level, minimap.box, options);
    adjustLevels(values, options);
    for (int y = 0; y < options.size; ++y) {
        for (int x = 0; x < options.size; ++x) {
            const float value = values.at(x, y) + std::max(options.sharpen, 0.0F) * prominenceAt(x, y, values);
            minimap.thickness.at(x, y) = static_cast<std::uint8_t>(value > 0 ? std::min(256 * value, 255.0F) : 0);
        }
    }
    return minimap;
}

} // namespace q3kiln
