#pragma once

#include "bsp/vis/exits.h"

#include <bit>
#include <cmath>
#include <utility>

namespace q3kiln {

/// A plane, as the distance from it of a point in `exit`'s coordinates: x x + y y + z.
inline Vec3 lineOn(const Exit& exit, const Vec3& normal, const Vec3& pointOnPlane) {
    return {glm::dot(normal, exit.u), glm::dot(normal, exit.v), glm::dot(normal, exit.origin - pointOnPlane)};
}

/// The least and the greatest distance of the outline from such a line.
inline std::pair<float, float> distanceRange(const Outline& outline, const Vec3& line) {
    float low = std::numeric_limits<float>::max();
    float high = -low;
    for (const Vec2& point : outline) {
        const float distance = line.x * point.x + line.y * point.y + line.z;
        low = std::min(low, distance);
        high = std::max(high, distance);
    }
    return {low, high};
}

/// A part of an exit.
struct Opening {
    const Exit& exit;
    const Outline& outline;
};

/// The space beyond one opening that straight lines from another, the source, reach through it: the antipenumbra of
/// Teller, "Computing the Antipenumbra of an Area Light Source" (1992), bounded by planes that separate the two.
class Beam {
public:
    enum class Cover { None, Part, Whole };

    /// The source must be behind the window's plane, and the window ahead of the source's.
    Beam(const Opening& source, const Opening& window) : origin_(source.exit.origin) {
        addSeparators(window, source, -1, 0);
        addSeparators(source, window, 1, kEdges);
    }

    /// How much of `target` is in the beam. Writes `part` if that is only a part.
    Cover clip(const Opening& target, Outline& part) const {
        const Exit& exit = target.exit;
        const Vec3 offset = exit.origin - origin_;
        Lanes a, b, c, low, high;
        for (int i = 0; i < kPlanes; ++i) {
            a[i] = x_[i] * exit.u.x + y_[i] * exit.u.y + z_[i] * exit.u.z;
            b[i] = x_[i] * exit.v.x + y_[i] * exit.v.y + z_[i] * exit.v.z;
            c[i] = x_[i] * offset.x + y_[i] * offset.y + z_[i] * offset.z + w_[i];
            low[i] = kFar;
            high[i] = -kFar;
        }
        for (const Vec2 point : target.outline) {
            for (int i = 0; i < kPlanes; ++i) {
                const float distance = a[i] * point.x + b[i] * point.y + c[i];
                low[i] = low[i] < distance ? low[i] : distance;
                high[i] = high[i] > distance ? high[i] : distance;
            }
        }
        std::uint32_t verdicts = 0;
        for (int i = 0; i < kPlanes; ++i)
            verdicts |= (kBits[i] & -static_cast<std::uint32_t>(low[i] < -kGraze)) |
                        (kMissed & -static_cast<std::uint32_t>(high[i] < kGraze));
        if (verdicts == 0 || verdicts >= kMissed)
            return verdicts == 0 ? Cover::Whole : Cover::None;

        Outline spare;
        const Outline* rest = &target.outline;
        for (; verdicts != 0; verdicts &= verdicts - 1) {
            const int i = std::countr_zero(verdicts);
            const Vec3 line{a[i], b[i], c[i]};
            const auto [nearest, farthest] = distanceRange(*rest, line);
            if (farthest < kGraze)
                return Cover::None;
            if (nearest < -kGraze) {
                Outline& next = rest == &part ? spare : part;
                clipOutline(*rest, line, next);
                rest = &next;
            }
        }
        if (rest != &part)
            part = *rest;
        return Cover::Part;
    }

private:
    /// Of each opening, only this many edges give a plane. Leaving a plane out only widens the beam.
    static constexpr int kEdges = 8;
    static constexpr int kPlanes = 2 * kEdges;
    static constexpr float kFar = 1e30F;
    /// A plane steeper than this cannot be told from its opening's own.
    static constexpr float kSteepest = 1000;
    static constexpr float kLeastHeight = 1e-5F;
    static constexpr std::uint32_t kMissed = 1U << kPlanes;
    using Lanes = std::array<float, kPlanes>;
    using EdgeLanes = std::array<float, kEdges>;
    static constexpr std::array<std::uint32_t, kPlanes> kBits = [] {
        std::array<std::uint32_t, kPlanes> bits{};
        for (int i = 0; i < kPlanes; ++i)
            bits[i] = 1U << i;
        return bits;
    }();

    /// Turns a plane about each edge of `hinge` until it touches `other`, which lies on that `side` of it.
    ///
    /// Let o be a point's distance outside the edge, and h its height on that side. With k the least o / h of the
    /// other's corners, f = o - k h is at most 0 on the hinge and at least 0 on the other. It is linear along a sight
    /// line, so beyond the window it keeps the sign that it has there.
    void addSeparators(const Opening& hinge, const Opening& other, float side, int firstPlane) {
        const Exit& frame = hinge.exit;
        EdgeLanes outX{}, outY{}, edge, slope;
        for (int i = 0; i < std::min(hinge.outline.count, kEdges); ++i) {
            const Vec2 along = hinge.outline.after(i) - hinge.outline.points[i];
            outX[i] = along.y;
            outY[i] = -along.x;
        }
        for (int i = 0; i < kEdges; ++i) {
            const float scale = 1 / std::sqrt(outX[i] * outX[i] + outY[i] * outY[i] + 1e-20F);
            outX[i] *= scale;
            outY[i] *= scale;
            edge[i] = -kFar;
            slope[i] = kFar;
        }
        // The direction of a very short edge is mostly rounding, so each is moved out to clear every corner.
        for (const Vec2 point : hinge.outline) {
            for (int i = 0; i < kEdges; ++i) {
                const float distance = outX[i] * point.x + outY[i] * point.y;
                edge[i] = edge[i] > distance ? edge[i] : distance;
            }
        }
        const Vec3 up = frame.normal * side;
        const Vec3 toX = lineOn(other.exit, frame.u, frame.origin);
        const Vec3 toY = lineOn(other.exit, frame.v, frame.origin);
        const Vec3 toHeight = lineOn(other.exit, up, frame.origin);
        for (const Vec2 corner : other.outline) {
            const Vec3 point{corner, 1};
            const float x = glm::dot(toX, point);
            const float y = glm::dot(toY, point);
            const float height = glm::dot(toHeight, point);
            // A corner that the two openings share says nothing of the slope, wherever rounding has put it.
            const float slack = height < kGraze ? kGraze : 0;
            const float perHeight = 1 / std::max(height, kLeastHeight);
            for (int i = 0; i < kEdges; ++i) {
                const float ratio = (outX[i] * x + outY[i] * y - edge[i] + slack) * perHeight;
                slope[i] = slope[i] < ratio ? slope[i] : ratio;
            }
        }
        const Vec3 shift = origin_ - frame.origin;
        const Vec3 u = frame.u;
        const Vec3 v = frame.v;
        for (int i = 0; i < kEdges; ++i) {
            const float k = slope[i];
            const float scale = side / std::sqrt(1 + k * k);
            const float x = (outX[i] * u.x + outY[i] * v.x - k * up.x) * scale;
            const float y = (outX[i] * u.y + outY[i] * v.y - k * up.y) * scale;
            const float z = (outX[i] * u.z + outY[i] * v.z - k * up.z) * scale;
            const float unusable = static_cast<float>(static_cast<int>(std::abs(k) > kSteepest) |
                                                      static_cast<int>(std::abs(outX[i]) + std::abs(outY[i]) < 0.9F));
            x_[firstPlane + i] = x;
            y_[firstPlane + i] = y;
            z_[firstPlane + i] = z;
            w_[firstPlane + i] = x * shift.x + y * shift.y + z * shift.z - edge[i] * scale + unusable * kFar;
        }
    }

    Vec3 origin_;
    /// Inside is where x (p - origin).x + y (p - origin).y + z (p - origin).z + w is positive.
    Lanes x_, y_, z_, w_;
};

} // namespace q3kiln
