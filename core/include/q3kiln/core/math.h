#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstdint>
#include <limits>
#include <numbers>

namespace q3kiln {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec4 = glm::vec4;
using DVec2 = glm::dvec2;
using DVec3 = glm::dvec3;
using IVec2 = glm::ivec2;
using IVec3 = glm::ivec3;
using Rgb8 = glm::vec<3, std::uint8_t>;
using Rgba8 = glm::vec<4, std::uint8_t>;

constexpr double kRadiansPerDegree = std::numbers::pi / 180;

template <class T>
T largest(const glm::vec<3, T>& v) {
    return glm::max(v.x, glm::max(v.y, v.z));
}

/// The unit vector along `v`, or `fallback` if `v` has no direction.
template <class T>
glm::vec<3, T> unitOr(const glm::vec<3, T>& v, const glm::vec<3, T>& fallback) {
    const T length = glm::length(v);
    return length > T(1e-12) && length < std::numeric_limits<T>::infinity() ? v / length : fallback;
}

/// The axis of the largest component; near ties go to Z, then X, as in Quake's texture and lightmap projections.
template <class T>
int dominantAxis(const glm::vec<3, T>& v) {
    const auto size = glm::abs(v);
    const T tie = T(0.0001);
    if (size.z >= size.x - tie && size.z >= size.y - tie)
        return 2;
    return size.x >= size.y - tie ? 0 : 1;
}

/// An axis-aligned box. It starts empty.
template <class T>
struct BasicBounds {
    using Point = glm::vec<3, T>;
    Point min{std::numeric_limits<T>::max()};
    Point max{std::numeric_limits<T>::lowest()};

    bool empty() const { return min.x > max.x || min.y > max.y || min.z > max.z; }
    Point size() const { return max - min; }
    Point centre() const { return (min + max) / T(2); }
    void add(const Point& point) { add(BasicBounds{point, point}); }
    void add(const BasicBounds& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    BasicBounds grown(T margin) const { return {min - margin, max + margin}; }
    /// Touching counts.
    bool overlaps(const BasicBounds& other) const {
        return min.x <= other.max.x && max.x >= other.min.x && min.y <= other.max.y && max.y >= other.min.y &&
               min.z <= other.max.z && max.z >= other.min.z;
    }
    bool contains(const Point& point) const { return overlaps({point, point}); }
    bool operator==(const BasicBounds&) const = default;
};
using Bounds = BasicBounds<float>;
using DBounds = BasicBounds<double>;

/// The points p with dot(normal, p) == dist. The normal has unit length and points to the front.
template <class T>
struct BasicPlane {
    glm::vec<3, T> normal{0, 0, 1};
    T dist = 0;

    T distanceTo(const glm::vec<3, T>& point) const { return glm::dot(normal, point) - dist; }
    BasicPlane flipped() const { return {-normal, -dist}; }
    bool operator==(const BasicPlane&) const = default;
};
using Plane = BasicPlane<float>;
using DPlane = BasicPlane<double>;

inline float cross(const Vec2& a, const Vec2& b) {
    return a.x * b.y - a.y * b.x;
}

} // namespace q3kiln
