#include "light/baker/rays/quads.h"

#include "core/parallel.h"

#include <algorithm>
#include <optional>

namespace q3kiln {
namespace {

/// The margin, as a share of the scene's largest coordinate. It is four steps of a float or more.
constexpr double kRounding = 0.5e-6;
/// A margin lengthens a needle far more than it widens it, so it is held to this share of area over perimeter.
constexpr double kMostGrowth = 0.125;

/// Counter-clockwise. A triangle repeats its first.
using Corners = std::array<DVec3, 4>;

DVec3 exactAreaVector(const DVec3& a, const DVec3& b, const DVec3& c) {
    return glm::cross(b - a, c - a);
}

std::optional<Corners> joined(const Triangle& first, const Triangle& second, double margin) {
    for (int edge = 0; edge < 3; ++edge) {
        for (int other = 0; other < 3; ++other) {
            if (first[edge] != second[(other + 1) % 3] || first[(edge + 1) % 3] != second[other])
                continue;
            const Corners corners{first[edge], second[(other + 2) % 3], first[(edge + 1) % 3], first[(edge + 2) % 3]};
            const DVec3 normal = glm::normalize(exactAreaVector(first[0], first[1], first[2]));
            const auto turnAt = [&](int corner) {
                return glm::dot(normal,
                                exactAreaVector(corners[(corner + 3) % 4], corners[corner], corners[(corner + 1) % 4]));
            };
            if (std::abs(glm::dot(corners[1] - corners[0], normal)) <= margin / 4 && turnAt(0) >= 0 &&
                turnAt(1) > margin && turnAt(2) >= 0)
                return corners;
        }
    }
    return std::nullopt;
}

DVec2 seenAlong(int axis, const DVec3& point) {
    return {point[(axis + 1) % 3], point[(axis + 2) % 3]};
}

/// Is 0 on the line, and grows to its left by the line's length for each unit.
DVec3 lineThrough(const DVec2& from, const DVec2& to) {
    const DVec2 left{from.y - to.y, to.x - from.x};
    return {left, -glm::dot(left, from)};
}

Quad shapeOf(const Corners& corners, const DVec3& normal, int axis, double margin) {
    std::array<DVec3, 4> lines{};
    double perimeter = 0;
    for (int edge = 0; edge < 4; ++edge) {
        lines[edge] = lineThrough(seenAlong(axis, corners[edge]), seenAlong(axis, corners[(edge + 1) % 4]));
        perimeter += glm::length(DVec2(lines[edge]));
    }
    const double area = std::abs(glm::cross(corners[2] - corners[0], corners[3] - corners[1])[axis]) / 2;
    Quad quad{{normal, static_cast<float>(glm::dot(normal, corners[0]))}};
    for (int edge = 0; edge < 4; ++edge) {
        const double length = std::copysign(glm::length(DVec2(lines[edge])), normal[axis]);
        quad.edges[edge] = length == 0
                               ? DVec3{0, 0, 1}
                               : lines[edge] / length + DVec3(0, 0, std::min(margin, kMostGrowth * area / perimeter));
    }
    return quad;
}

QuadParts partsOf(std::span<const Triangle> triangles, int first, bool isPair, int axis) {
    QuadParts parts{.origin = seenAlong(axis, triangles[first][0]), .firstTriangle = first, .isPair = isPair};
    for (int part = 0; part < 2; ++part) {
        const auto corner = [&](int which) {
            return seenAlong(axis, triangles[first + (isPair ? part : 0)][which]) - DVec2(parts.origin);
        };
        const double whole = glm::dot(lineThrough(corner(0), corner(1)), DVec3(corner(2), 1));
        parts.u[part] = lineThrough(corner(2), corner(0)) / whole;
        parts.v[part] = lineThrough(corner(0), corner(1)) / whole;
    }
    return parts;
}

} // namespace

Quads quadsOf(std::span<const Triangle> triangles) {
    double margin = 0;
    for (const Triangle& triangle : triangles)
        for (const Vec3& corner : triangle)
            margin = std::max(margin, kRounding * largest(glm::abs(corner)));

    // The triangle that each quad starts with, and whether it has the next too.
    std::vector<std::pair<int, bool>> runs;
    for (int first = 0; first < std::ssize(triangles); ++first) {
        const auto& [a, b, c] = triangles[first];
        if (!(glm::length(exactAreaVector(a, b, c)) > margin * margin))
            continue;
        runs.emplace_back(first,
                          first + 1 < std::ssize(triangles) && joined(triangles[first], triangles[first + 1], margin));
        first += runs.back().second ? 1 : 0;
    }

    Quads quads{std::vector<Quad>(runs.size()), std::vector<QuadParts>(runs.size()), std::vector<Bounds>(runs.size()),
                std::vector<std::uint8_t>(runs.size())};
    parallelForRanges(runs.size(), [&](std::size_t from, std::size_t end) {
        for (std::size_t quad = from; quad < end; ++quad) {
            const auto [first, isPair] = runs[quad];
            const auto& [a, b, c] = triangles[first];
            const Corners corners = (isPair ? joined(triangles[first], triangles[first + 1], margin) : std::nullopt)
                                        .value_or(Corners{a, b, c, a});
            const DVec3 normal = glm::normalize(exactAreaVector(a, b, c));
            const int axis = dominantAxis(normal);
            quads.shapes[quad] = shapeOf(corners, normal, axis, margin);
            quads.parts[quad] = partsOf(triangles, first, isPair, axis);
            quads.axes[quad] = static_cast<std::uint8_t>(axis);
            for (const DVec3& corner : corners)
                quads.bounds[quad].add(Bounds{corner, corner}.grown(static_cast<float>(4 * margin)));
        }
    });
    return quads;
}

} // namespace q3kiln
