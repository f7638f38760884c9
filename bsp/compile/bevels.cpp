#include "bsp/compile/bevels.h"

#include <algorithm>

// The engine sweeps a box by pushing each of a brush's planes outward. That is exact only if the planes include every
// face of the Minkowski sum of brush and box: the box's own six, and one for each edge crossed with an axis.

namespace q3kiln {
namespace {

constexpr double kBevelSlack = 0.1;

struct CollisionSide {
    DPlane plane;
    const Side* face = nullptr; ///< null for a bevel
};

bool isParallel(const DVec3& a, const DVec3& b) {
    return largest(glm::abs(a - b)) < 1e-4;
}

std::vector<CollisionSide> boxAndFaces(const Solid& solid) {
    std::vector<CollisionSide> sides;
    sides.reserve(solid.sides.size() + 24);
    for (int axis = 0; axis < 3; ++axis) {
        DVec3 normal{0};
        normal[axis] = 1;
        sides.push_back({{-normal, -solid.bounds.min[axis]}});
        sides.push_back({{normal, solid.bounds.max[axis]}});
    }
    for (const Side& side : solid.sides) {
        const int axis = dominantAxis(side.plane.normal);
        CollisionSide& axial = sides[2 * axis + (side.plane.normal[axis] > 0 ? 1 : 0)];
        if (largest(glm::abs(side.plane.normal - axial.plane.normal)) < 1e-9)
            axial.face = &side;
        else
            sides.push_back({side.plane, &side});
    }
    return sides;
}

bool isBehind(const Solid& solid, const DPlane& plane) {
    for (const Side& side : solid.sides)
        for (const DVec3& point : side.winding)
            if (plane.distanceTo(point) > kBevelSlack)
                return false;
    return true;
}

void addEdgeBevels(const Solid& solid, const DVec3& from, const DVec3& to, std::vector<CollisionSide>& sides) {
    const DVec3 edge = glm::normalize(to - from);
    // Two faces share each edge, and run along it in opposite directions.
    if (edge[dominantAxis(edge)] < 0 || largest(glm::abs(edge)) > 1 - 1e-9 || glm::distance(from, to) < 0.5)
        return;
    for (int i = 0; i < 6; ++i) {
        const DVec3 across = glm::cross(edge, sides[i].plane.normal);
        if (glm::length(across) < 0.01)
            continue;
        const DVec3 normal = glm::normalize(across);
        const DPlane plane{normal, glm::dot(normal, from)};
        if (isBehind(solid, plane) && std::none_of(sides.begin(), sides.end(), [&](const CollisionSide& side) {
                return isParallel(side.plane.normal, normal);
            }))
            sides.push_back({plane});
    }
}

/// A player on a ramp's edge stands on a bevel, which must feel like the faces that it touches.
std::uint32_t flagsOfBevel(const Solid& solid, const DPlane& bevel, std::uint32_t felt) {
    std::uint32_t flags = 0;
    for (const Side& side : solid.sides)
        if (side.felt().has(felt) && std::any_of(side.winding.begin(), side.winding.end(), [&](const DVec3& point) {
                return bevel.distanceTo(point) > -kBevelSlack;
            }))
            flags |= side.felt().surfaceFlags & felt;
    return flags;
}

} // namespace

DraftBrush collisionBrush(const Solid& solid, std::uint32_t bevelFlags) {
    std::vector<CollisionSide> sides = boxAndFaces(solid);
    if (sides.size() > 6)
        for (const Side& side : solid.sides)
            for (std::size_t i = 0; i < side.winding.size(); ++i)
                addEdgeBevels(solid, side.winding[i], side.winding[(i + 1) % side.winding.size()], sides);

    const Shader& content = *solid.content;
    DraftBrush brush{{&content, content.surfaceFlags, content.contents & (solid.collides ? ~0U : ~kBlocking)},
                     solid.place};
    brush.sides.reserve(sides.size());
    for (const auto& [plane, face] : sides) {
        const Shader& felt = face != nullptr ? face->felt() : content;
        const std::uint32_t flags = face != nullptr ? felt.surfaceFlags : flagsOfBevel(solid, plane, bevelFlags);
        brush.sides.push_back({plane, {&felt, flags, felt.contents}});
    }
    return brush;
}

Brush numberedBrush(const DraftBrush& draft, const DVec3& origin, PlaneTable& planes, ShaderTable& shaders) {
    const auto numberOf = [&](const DraftBrush::Look& look) {
        return shaders.indexOf(*look.shader, look.surfaceFlags, look.contents);
    };
    Brush brush{.shader = numberOf(draft.look), .place = draft.place};
    brush.sides.reserve(draft.sides.size());
    for (const auto& [plane, look] : draft.sides)
        brush.sides.push_back(
            {planes.indexOf({plane.normal, plane.dist - glm::dot(plane.normal, origin)}), numberOf(look)});
    return brush;
}

} // namespace q3kiln
