#pragma once

#include "q3kiln/core/math.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

namespace q3kiln {

/// A convex polygon in a plane's own coordinates, counter-clockwise. It needs no allocation.
struct Outline {
    static constexpr int kCapacity = 24;
    int count = 0;
    std::array<Vec2, kCapacity> points;

    const Vec2* begin() const { return points.data(); }
    const Vec2* end() const { return points.data() + count; }
    const Vec2& after(int i) const { return points[i + 1 < count ? i + 1 : 0]; }
    void add(const Vec2& point) { points[count++] = point; }
};

inline float areaOf(const Outline& outline) {
    float twice = 0;
    for (int i = 0; i < outline.count; ++i)
        twice += cross(outline.points[i], outline.after(i));
    return twice / 2;
}

/// Writes the part of `outline` where line.x x + line.y y + line.z is positive. If that has too many corners, or
/// rounding has left the outline concave, it may write the whole.
inline void clipOutline(const Outline& outline, const Vec3& line, Outline& kept) {
    const auto distanceOf = [&](const Vec2& point) { return line.x * point.x + line.y * point.y + line.z; };
    kept.count = 0;
    Vec2 previous = outline.points[outline.count - 1];
    float previousDistance = distanceOf(previous);
    for (const Vec2& point : outline) {
        if (kept.count + 2 > Outline::kCapacity) {
            kept = outline;
            return;
        }
        const float distance = distanceOf(point);
        if ((distance > 0) != (previousDistance > 0))
            kept.add(previous + (point - previous) * (previousDistance / (previousDistance - distance)));
        if (distance > 0)
            kept.add(point);
        previous = point;
        previousDistance = distance;
    }
}

enum class Growth { None, Some, TooManyCorners };

/// Grows `outline` to its convex hull with `other`, one corner at a time. A corner that is less than `margin` outside
/// is left out, and one that ends up in line with its neighbours is dropped.
inline Growth growToHull(Outline& outline, const Outline& other, float margin) {
    constexpr float kInLine = 1.0F / 64; // of the margin, squared
    // A point far beyond the tip of a needle is within the margin of both its sides, so start from the larger.
    if (areaOf(other) > 2 * std::abs(areaOf(outline))) {
        const Outline smaller = std::exchange(outline, other);
        return std::max(growToHull(outline, smaller, margin), Growth::Some);
    }
    Growth growth = Growth::None;
    for (const Vec2 point : other) {
        // A bit for each edge that has the point clearly outside it, and for each that has it not clearly inside.
        std::uint32_t beyond = 0;
        std::uint32_t facing = 0;
        for (int i = outline.count - 1, next = 0; i >= 0; next = i--) {
            const Vec2 edge = outline.points[next] - outline.points[i];
            const Vec2 offset = point - outline.points[i];
            const float inside = cross(edge, offset);
            const float signedSquare = inside * std::abs(inside);
            beyond = 2 * beyond + (signedSquare < -margin * margin * glm::dot(edge, edge) ? 1 : 0);
            facing = 2 * facing + (signedSquare <= kInLine * margin * margin * glm::dot(edge, edge) ? 1 : 0);
        }
        if (beyond == 0)
            continue;
        const int count = outline.count;
        const auto step = [count](int i, int by) { return i + by < 0 ? count - 1 : i + by == count ? 0 : i + by; };
        int first = std::countr_zero(beyond);
        int last = first;
        int replaced = 1;
        for (; replaced < count - 1 && ((facing >> step(first, -1)) & 1) != 0; ++replaced)
            first = step(first, -1);
        for (; replaced < count - 1 && ((facing >> step(last, 1)) & 1) != 0; ++replaced)
            last = step(last, 1);
        if (count - replaced + 2 > Outline::kCapacity)
            return Growth::TooManyCorners;
        const Outline old = outline;
        outline.count = 0;
        for (int i = 0, corner = step(last, 1); i <= count - replaced; ++i, corner = step(corner, 1))
            outline.add(old.points[corner]);
        outline.add(point);
        growth = Growth::Some;
    }
    return growth;
}

} // namespace q3kiln
