#pragma once

#include <cstdint>

/// What fills a brush, as Quake 3 stores it.
namespace q3kiln::contents {
constexpr std::uint32_t kSolid = 0x1;
constexpr std::uint32_t kLava = 0x8;
constexpr std::uint32_t kSlime = 0x10;
constexpr std::uint32_t kWater = 0x20;
constexpr std::uint32_t kFog = 0x40;
constexpr std::uint32_t kAreaPortal = 0x8000;
constexpr std::uint32_t kPlayerClip = 0x10000;
constexpr std::uint32_t kMonsterClip = 0x20000;
constexpr std::uint32_t kClusterPortal = 0x100000;
constexpr std::uint32_t kDoNotEnter = 0x200000;
constexpr std::uint32_t kBotClip = 0x400000;
constexpr std::uint32_t kOrigin = 0x1000000;
constexpr std::uint32_t kDetail = 0x8000000;
constexpr std::uint32_t kStructural = 0x10000000;
constexpr std::uint32_t kTranslucent = 0x20000000;
constexpr std::uint32_t kTrigger = 0x40000000;
constexpr std::uint32_t kNoDrop = 0x80000000;
constexpr std::uint32_t kLiquid = kLava | kSlime | kWater;
} // namespace q3kiln::contents

/// What a face is like, as Quake 3 stores it.
namespace q3kiln::surface_flags {
constexpr std::uint32_t kNoDamage = 0x1;
constexpr std::uint32_t kSlick = 0x2;
constexpr std::uint32_t kSky = 0x4;
constexpr std::uint32_t kLadder = 0x8;
constexpr std::uint32_t kNoImpact = 0x10;
constexpr std::uint32_t kNoMarks = 0x20;
constexpr std::uint32_t kFlesh = 0x40;
constexpr std::uint32_t kNoDraw = 0x80;
constexpr std::uint32_t kHint = 0x100;
constexpr std::uint32_t kSkip = 0x200;
constexpr std::uint32_t kNoLightmap = 0x400;
constexpr std::uint32_t kPointLight = 0x800;
constexpr std::uint32_t kMetalSteps = 0x1000;
constexpr std::uint32_t kNoSteps = 0x2000;
constexpr std::uint32_t kNonSolid = 0x4000;
constexpr std::uint32_t kLightFilter = 0x8000;
constexpr std::uint32_t kAlphaShadow = 0x10000;
constexpr std::uint32_t kNoDynamicLight = 0x20000;
constexpr std::uint32_t kDust = 0x40000;
constexpr std::uint32_t kNoOverbounce = 0x80000;
} // namespace q3kiln::surface_flags
