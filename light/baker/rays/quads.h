#pragma once

#include "q3kiln/light/triangle.h"

#include <span>
#include <vector>

namespace q3kiln {

/// A triangle, or two that make a flat, convex shape, as a ray is tested against it.
struct alignas(64) Quad {
    Plane plane;
    /// Each is positive inside at (a, b, 1), where a and b are a point's next two coordinates after the quad's axis.
    std::array<Vec3, 4> edges;
};

/// What tells, from the same (a, b, 1), which point of which triangle was hit.
struct alignas(64) QuadParts {
    /// The first triangle, then the second or the first again. They are the weights of the second and third corners.
    std::array<Vec3, 2> u;
    std::array<Vec3, 2> v;
    Vec2 origin{0}; ///< is taken from (a, b) first
    int firstTriangle = 0;
    bool isPair = false;
};

struct Quads {
    std::vector<Quad> shapes;
    std::vector<QuadParts> parts;
    std::vector<Bounds> bounds;
    std::vector<std::uint8_t> axes; ///< the one along which each is seen largest
};

/// Pairs triangles that follow each other, and leaves out those with no area. Each quad is made larger by a few
/// rounding errors, so that no ray slips between two.
Quads quadsOf(std::span<const Triangle> triangles);

} // namespace q3kiln
