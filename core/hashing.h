#pragma once

#include "q3kiln/core/math.h"

#include <cstdint>

namespace q3kiln {

/// Stirs `value` into `seed` with the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
constexpr std::uint64_t mixHash(std::uint64_t seed, std::uint64_t value) {
    std::uint64_t x = (seed ^ value) + 0x9e3779b97f4a7c15ULL + (seed << 17);
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
    return x ^ (x >> 31);
}

/// The same for all vectors that round to the same multiple of 1 / `steps`.
inline std::uint64_t mixHash(std::uint64_t seed, const Vec3& v, float steps) {
    for (int axis = 0; axis < 3; ++axis) {
        const float scaled = glm::clamp(v[axis] * steps, -1e15F, 1e15F);
        seed =
            mixHash(seed, static_cast<std::uint64_t>(static_cast<std::int64_t>(scaled + (scaled < 0 ? -0.5F : 0.5F))));
    }
    return seed;
}

} // namespace q3kiln
