#pragma once

#include "q3kiln/light/bake_scene.h"

#include <vector>

namespace q3kiln {

/// Corners in lattice coordinates, in which luxels lie at whole numbers.
using FlatTriangle = std::array<Vec2, 3>;

struct SheetTriangle {
    int mesh = 0;
    int triangle = 0;
    FlatTriangle uv{};
};

/// Triangles that are lit on one lattice: smoothly joined faces that project along one axis, or a chart that
/// a mesh came with. A projected lattice has its points at multiples of the sample size in the world.
struct Sheet {
    std::vector<SheetTriangle> triangles;
    float sampleSize = 16;
    /// Its mesh gave the lattice. It cannot be cut, so it fits a page.
    bool fixed = false;
    bool unwrapped = false;
    /// Sheets of one block, which is an instance of a model, keep their places on one lattice, and fit a page together.
    int block = -1;

    bool mayBeCut() const { return !fixed && block < 0; }
};

/// A box of lattice points.
struct LatticeBox {
    IVec2 min{0};
    IVec2 size{0};

    std::size_t area() const { return static_cast<std::size_t>(size.x) * size.y; }
    bool contains(const IVec2& point) const {
        return point.x >= min.x && point.y >= min.y && point.x < min.x + size.x && point.y < min.y + size.y;
    }
    std::size_t index(const IVec2& point) const {
        return static_cast<std::size_t>(point.y - min.y) * size.x + (point.x - min.x);
    }
    IVec2 point(std::size_t index) const {
        return min + IVec2(static_cast<int>(index % size.x), static_cast<int>(index / size.x));
    }
};

/// A corner this near to a lattice line counts as on it.
constexpr float kLatticeEpsilon = 1.0F / 512;

/// The lattice points that bilinear lookups between `min` and `max` read; at least 2 x 2.
LatticeBox latticeAround(const Vec2& min, const Vec2& max);

/// The same for a list of things that have a FlatTriangle `uv`.
template <class Triangles>
LatticeBox latticeAround(const Triangles& triangles) {
    Vec2 min{std::numeric_limits<float>::max()};
    Vec2 max{std::numeric_limits<float>::lowest()};
    for (const auto& triangle : triangles) {
        for (const Vec2& corner : triangle.uv) {
            min = glm::min(min, corner);
            max = glm::max(max, corner);
        }
    }
    return latticeAround(min, max);
}

/// Twice the signed area.
inline float doubleArea(const FlatTriangle& uv) {
    return cross(uv[1] - uv[0], uv[2] - uv[0]);
}

inline bool hasArea(const FlatTriangle& uv) {
    return glm::abs(doubleArea(uv)) > 1e-7F;
}

/// The weights of the corners that give `point`. The triangle must have an area.
inline Vec3 barycentric(const FlatTriangle& uv, const Vec2& point) {
    const float scale = 1 / doubleArea(uv);
    const float second = cross(point - uv[0], uv[2] - uv[0]) * scale;
    const float third = cross(uv[1] - uv[0], point - uv[0]) * scale;
    return {1 - second - third, second, third};
}

/// For each mesh, a number that is equal where the MeshSettings are.
std::vector<std::size_t> settingsNumbers(const std::vector<BakeMesh>& meshes);

/// The sheets of the meshes whose sampling is Projected or Fixed.
std::vector<Sheet> formSheets(const std::vector<BakeMesh>& meshes);

/// The two world coordinates that are left when `axis` is dropped.
inline Vec2 projected(const Vec3& point, int axis) {
    return {point[axis == 0 ? 1 : 0], point[axis == 2 ? 1 : 2]};
}

} // namespace q3kiln
