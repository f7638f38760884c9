#include "bsp/level/brush_places.h"

#include <algorithm>
#include <span>

namespace q3kiln {

std::optional<MapPlace> brushPlaceAt(const Level& level, const Model& model, const Surface& surface, const Vec3& point,
                                     const Vec3& normal) {
    constexpr float kOnFace = 0.05F;
    constexpr float kSameWay = 0.99F;
    const auto isBehind = [&](const BrushSide& side) { return level.planes[side.plane].distanceTo(point) < kOnFace; };
    const auto showsIt = [&](const BrushSide& side) {
        const Plane& plane = level.planes[side.plane];
        return plane.distanceTo(point) > -kOnFace && glm::dot(plane.normal, normal) > kSameWay &&
               level.shaders[side.shader].name == level.shaders[surface.shader].name;
    };
    for (const Brush& brush : std::span(level.brushes).subspan(model.firstBrush, model.brushCount))
        if (brush.place.brush >= 0 && brush.place.group == surface.place.group &&
            std::ranges::all_of(brush.sides, isBehind) && std::ranges::any_of(brush.sides, showsIt))
            return brush.place;
    return std::nullopt;
}

MapPlace placeOfPiece(const Level& level, const Model& model, const Surface& piece) {
    if (piece.place.brush < 0)
        return piece.place;
    Vec3 area{0};
    Vec3 centre{0};
    for (std::size_t first = 0; first < piece.indices.size(); first += 3) {
        const auto corner = [&](std::size_t which) { return piece.vertices[piece.indices[first + which]].position; };
        if (const Vec3 other = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
            glm::length(other) > glm::length(area)) {
            area = other;
            centre = (corner(0) + corner(1) + corner(2)) / 3.0F;
        }
    }
    return brushPlaceAt(level, model, piece, centre, unitOr(area, Vec3{0})).value_or(piece.place);
}

} // namespace q3kiln
