#pragma once

// Sixteen values side by side. A loop over them with no branch in it becomes vector code.

#include "q3kiln/core/math.h"

#include <array>
#include <bit>
#include <cstdint>

namespace q3kiln {

constexpr int kLanes = 16;
template <class T>
using Lanes = std::array<T, kLanes>;
/// One bit for each lane.
using LaneMask = std::uint32_t;
constexpr LaneMask kAllLanes = (1U << kLanes) - 1;
/// Loops that read these become vector code on processors that cannot shift each lane by its own count.
constexpr Lanes<LaneMask> kLaneBits = [] {
    Lanes<LaneMask> bits{};
    for (int lane = 0; lane < kLanes; ++lane)
        bits[lane] = 1U << lane;
    return bits;
}();

/// Calls `body(lane)` for each lane of the mask.
template <class Body>
void forLanes(LaneMask mask, const Body& body) {
    for (; mask != 0; mask &= mask - 1)
        body(std::countr_zero(mask));
}

/// A vector in each lane, laid out for vector instructions.
struct alignas(64) LaneVectors {
    Lanes<float> x{};
    Lanes<float> y{};
    Lanes<float> z{};

    Vec3 operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
    void set(int lane, const Vec3& v) {
        x[lane] = v.x;
        y[lane] = v.y;
        z[lane] = v.z;
    }
};

/// These compile to one instruction, which std::min and std::max do not.
inline float lesser(float a, float b) {
    return a < b ? a : b;
}
inline float greater(float a, float b) {
    return a > b ? a : b;
}

inline float oneIf(bool condition) {
    return condition ? 1.0F : 0.0F;
}

inline bool hasLane(LaneMask mask, int lane) {
    return (mask & kLaneBits[lane]) != 0;
}

/// The lanes for which `test(lane)` holds.
template <class Test>
LaneMask lanesWhere(const Test& test) {
    LaneMask mask = 0;
    for (int lane = 0; lane < kLanes; ++lane)
        mask |= kLaneBits[lane] & (test(lane) ? ~0U : 0U);
    return mask;
}

inline LaneMask lanesAbove(const Lanes<float>& values, float level) {
    return lanesWhere([&](int lane) { return values[lane] > level; });
}

/// The greatest `valueAt(lane)`. Compilers vectorise this for whole numbers only, so the floats are compared as whole
/// numbers that have the same order.
template <class ValueAt>
float highestOf(const ValueAt& valueAt) {
    const auto reorder = [](std::int32_t bits) { return bits ^ ((bits >> 31) & 0x7fffffff); };
    std::int32_t highest = std::numeric_limits<std::int32_t>::min();
    for (int lane = 0; lane < kLanes; ++lane) {
        const std::int32_t ordered = reorder(std::bit_cast<std::int32_t>(static_cast<float>(valueAt(lane))));
        highest = ordered > highest ? ordered : highest;
    }
    return std::bit_cast<float>(reorder(highest));
}

inline float highest(const Lanes<float>& values) {
    return highestOf([&](int lane) { return values[lane]; });
}

} // namespace q3kiln
