#pragma once

#include "q3kiln/core/math.h"

#include <algorithm>
#include <array>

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

inline float cross(const Vec2& a, const Vec2& b) {
    return a.x * b.y - a.y * b.x;
}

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

/// Whether no corner of `inner` is more than `margin` outside `outer`.
inline bool encloses(const Outline& outer, const Outline& inner, float margin) {
    for (int i = 0; i < outer.count; ++i) {
        const Vec2 edge = outer.after(i) - outer.points[i];
        float least = 0;
        for (const Vec2& point : inner)
            least = std::min(least, cross(edge, point - outer.points[i]));
        if (least * least > margin * margin * glm::dot(edge, edge))
            return false;
    }
    return true;
}

/// Grows `outline` to the convex hull of both, by Andrew's monotone chain. Corners that stand out by less than
/// `margin` are dropped. Returns false, and changes nothing, if the hull has too many corners or no area.
inline bool growToHull(Outline& outline, const Outline& other, float margin) {
    std::array<Vec2, 2 * Outline::kCapacity> sorted;
    int count = 0;
    for (const Outline* part : {static_cast<const Outline*>(&outline), &other}) {
        for (const Vec2& point : *part) {
            int place = count++;
            for (; place > 0 &&
                   (sorted[place - 1].x > point.x || (sorted[place - 1].x == point.x && sorted[place - 1].y > point.y));
                 --place)
                sorted[place] = sorted[place - 1];
            sorted[place] = point;
        }
    }
    std::array<Vec2, 4 * Outline::kCapacity> chain;
    int size = 0;
    const auto extend = [&](const Vec2& point, int fixed) {
        while (size > fixed && cross(chain[size - 1] - chain[size - 2], point - chain[size - 2]) <= 0)
            --size;
        chain[size++] = point;
    };
    for (int i = 0; i < count; ++i)
        extend(sorted[i], 1);
    for (int i = count - 2, fixed = size; i >= 0; --i)
        extend(sorted[i], fixed);

    // The chain ends with its first point again.
    int kept = 1;
    for (int i = 1; i + 1 < size; ++i) {
        const Vec2 chord = chain[i + 1] - chain[kept - 1];
        const Vec2 toCorner = chain[i] - chain[kept - 1];
        const float height = cross(toCorner, chord);
        const float along = glm::dot(toCorner, chord);
        const float chordSquared = glm::dot(chord, chord);
        if (height * height > margin * margin * chordSquared || along < 0 || along > chordSquared)
            chain[kept++] = chain[i];
    }
    if (kept < 3 || kept > Outline::kCapacity)
        return false;
    outline.count = kept;
    std::copy_n(chain.begin(), kept, outline.points.begin());
    return true;
}

} // namespace q3kiln
