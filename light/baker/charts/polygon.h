#pragma once

#include "light/baker/charts/sheets.h"

#include <vector>

namespace q3kiln {

/// Convex and counter-clockwise, in lattice coordinates.
using Polygon = std::vector<Vec2>;

/// The points p with dot(normal, p) == offset. The normal need not have unit length.
struct Line {
    Vec2 normal{1, 0};
    float offset = 0;

    float side(const Vec2& point) const { return glm::dot(normal, point) - offset; }
    Line flipped() const { return {-normal, -offset}; }
};

Polygon counterClockwise(const FlatTriangle& uv);

/// The part in front of the line; empty if no corner is more than `epsilon` in front.
Polygon frontPart(const Polygon& polygon, const Line& line, float epsilon);

float area(const Polygon& polygon);
Vec2 centre(const Polygon& polygon);

} // namespace q3kiln
