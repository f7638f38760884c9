#pragma once

#include <cstdint>

/// What only the Jedi games have, in bits that Quake 3 leaves free. An RBSP numbers them otherwise.
namespace q3kiln::jedi {

// Contents.
constexpr std::uint32_t kShotClip = 0x80;
constexpr std::uint32_t kTerrain = 0x100;
constexpr std::uint32_t kLadder = 0x200;
constexpr std::uint32_t kAbseil = 0x400;
constexpr std::uint32_t kOutside = 0x800;
constexpr std::uint32_t kInside = 0x40000;
/// Whether it blocks sight. With neither, what is solid and not translucent does.
constexpr std::uint32_t kOpaque = 0x2;
constexpr std::uint32_t kNotOpaque = 0x4;

// Surface flags.
constexpr std::uint32_t kForceField = 0x100000;
constexpr std::uint32_t kNoMiscEntities = 0x200000;
constexpr std::uint32_t kForceSight = 0x400000;
constexpr int kMaterialShift = 24;
constexpr std::uint32_t kMaterial = 31U << kMaterialShift;

} // namespace q3kiln::jedi
