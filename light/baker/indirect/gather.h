#pragma once

#include "light/baker/indirect/reflectors.h"

namespace q3kiln {

/// How far a ray went. A ray stands for all that lies between it and the next, so the further it goes, the more
/// blurred is the light that it takes. Otherwise a lamp's bright spot on a wall would be hit by some cells and missed
/// by others.
enum Reach : std::uint8_t { kNearReach, kSharpReach, kSoftReach, kFarReach };
/// The gap between a cell's rays, in units, from which a hit is soft or far; and the deviation of the blur there.
constexpr float kSoftGap = 28;
constexpr float kSoftBlur = 22;
constexpr float kFarGap = 64;
constexpr float kFarBlur = 52;
constexpr int kReachBits = 2;

/// What the rays of one tile hit, kept so that bounces need no more rays.
struct TileHits {
    Lanes<int> item{};
    LaneMask active = 0;
    int phase = 0;
    /// For each ray, the reflector that each lane sees, and in the lowest bits its Reach.
    std::vector<Lanes<std::uint32_t>> reflectors;
    /// For each ray, the share that masks, glass and nearness leave, of 255. Empty if that is all for every ray.
    std::vector<Lanes<Rgb8>> passed;
};

/// What the rays into each slot's hemisphere found.
struct Gathered {
    LightField flood;        ///< for each slot; empty if there is no floodlight
    std::vector<float> dirt; ///< for each slot, how closed in it is, from 0 to 1; empty if there is no dirt
    /// For each tile; empty if nothing bounces. They are too large to send, so a tile that another member of the team
    /// traced has no active lane here.
    std::vector<TileHits> hits;
};

/// Whether anything in the bake needs gather rays.
bool needsGather(const BakeJob& job);

/// `reflectors` is null if nothing bounces.
Gathered gather(const Tiling& tiling, std::span<const Receiver> receivers, std::size_t slotCount,
                const Reflectors* reflectors, const BakeJob& job);

/// The weight of a ray with this cosine in dirt, and in floodlight, when rays have the density of the cosine.
float dirtWeight(float cosine);
float floodWeight(float cosine);

/// What a floodlight gives along a ray that is open for `distance`.
inline Vec3 floodAlong(const FloodLight& flood, float distance) {
    return flood.colour * (flood.intensity * std::min(1.0F, distance / flood.distance));
}

/// What light is multiplied by at a point that is this closed in.
float dirtFactor(float closedIn, const DirtOptions& options);

} // namespace q3kiln
