#include "export/godot/walls.h"

#include "q3kiln/bsp/flags.h"

#include <algorithm>

namespace q3kiln::godot {
namespace {

std::vector<std::vector<Plane>> opaqueBrushes(const Level& level) {
    std::vector<std::vector<Plane>> brushes;
    const Model& world = level.models[0];
    for (int i = world.firstBrush; i < world.firstBrush + world.brushCount; ++i) {
        const Brush& brush = level.brushes[i];
        const std::uint32_t filling = level.shaders[brush.shader].contents;
        if ((filling & (contents::kSolid | contents::kTranslucent)) != contents::kSolid || brush.sides.size() < 6)
            continue;
        std::vector<Plane>& planes = brushes.emplace_back();
        for (const BrushSide& side : brush.sides)
            planes.push_back(level.planes[side.plane]);
    }
    return brushes;
}

std::vector<DBounds> boxesOf(const std::vector<std::vector<Plane>>& brushes) {
    std::vector<DBounds> boxes;
    boxes.reserve(brushes.size());
    for (const std::vector<Plane>& sides : brushes)
        boxes.push_back(
            {-DVec3(sides[0].dist, sides[2].dist, sides[4].dist), {sides[1].dist, sides[3].dist, sides[5].dist}});
    return boxes;
}

} // namespace

Walls::Walls(const Level& level) : brushes_(opaqueBrushes(level)), index_(boxesOf(brushes_)) {}

Walls::Near Walls::near(const Bounds& bounds) const {
    Near found;
    index_.overlapping({bounds.min, bounds.max}, [&](int brush) { found.brushes_.push_back(&brushes_[brush]); });
    return found;
}

bool Walls::Near::hold(const Vec3& point) const {
    return std::ranges::any_of(brushes_, [&](const std::vector<Plane>* sides) {
        return std::ranges::all_of(*sides, [&](const Plane& side) { return side.distanceTo(point) <= 0; });
    });
}

std::optional<float> Walls::Near::between(const Vec3& from, const Vec3& to) const {
    std::optional<float> first;
    for (const std::vector<Plane>* sides : brushes_) {
        float enters = 0;
        float leaves = 1;
        for (auto side = sides->begin(); side != sides->end() && enters <= leaves; ++side) {
            const float start = side->distanceTo(from);
            const float end = side->distanceTo(to);
            if (start > 0 && end > 0)
                leaves = -1;
            else if (start > 0)
                enters = std::max(enters, start / (start - end));
            else if (end > 0)
                leaves = std::min(leaves, start / (start - end));
        }
        if (enters <= leaves)
            first = std::min(first.value_or(1), (enters + leaves) / 2);
    }
    return first;
}

} // namespace q3kiln::godot
