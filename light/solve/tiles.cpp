#include "q3kiln/light/solve/tiles.h"

#include "q3kiln/core/parallel.h"

#include <algorithm>
#include <map>

namespace q3kiln {
namespace {

constexpr std::size_t kTilesInBatch = 32;
/// A tile ends early rather than jump further than this, in units, to its next receiver.
constexpr float kLongestJump = 768;

Facing facingOf(const Receiver& receiver, const BakeScene& scene) {
    if (receiver.surface < 0)
        return Facing::EveryWay;
    return scene.surfaces()[receiver.surface].reception.twoSided ? Facing::BothSides : Facing::Front;
}

int shadowGroupOf(const Receiver& receiver, const BakeScene& scene) {
    return receiver.surface < 0 ? scene.gridShadowGroup() : scene.surfaces()[receiver.surface].reception.shadowGroup;
}

/// Receivers may share a tile if this is equal: their shadow group, facing, phase and one of 26 directions.
std::int64_t kindOf(const Receiver& receiver, int phase, const BakeScene& scene) {
    int code = 0;
    for (int axis = 0; axis < 3; ++axis)
        code = 3 * code + (receiver.normal[axis] > 0.38F ? 1 : 0) + (receiver.normal[axis] < -0.38F ? 2 : 0);
    return ((std::int64_t{shadowGroupOf(receiver, scene)} * 3 + static_cast<int>(facingOf(receiver, scene))) * 4 +
            phase) *
               27 +
           code;
}

std::uint64_t everyThirdBit(float coordinate) {
    auto bits = static_cast<std::uint64_t>(std::clamp(coordinate + 131072.5F, 0.0F, 2097151.0F));
    bits = (bits | bits << 32) & 0x1f00000000ffffULL;
    bits = (bits | bits << 16) & 0x1f0000ff0000ffULL;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fULL;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3ULL;
    return (bits | bits << 2) & 0x1249249249249249ULL;
}

} // namespace

std::uint64_t mortonCode(const Vec3& point) {
    return everyThirdBit(point.x) | everyThirdBit(point.y) << 1 | everyThirdBit(point.z) << 2;
}

std::vector<Slot> oneSlotEach(std::size_t count) {
    std::vector<Slot> slots(count);
    for (std::size_t index = 0; index < count; ++index)
        slots[index].receiver = static_cast<int>(index);
    return slots;
}

Tiling::Tiling(std::span<const Receiver> receivers, std::span<const Slot> slots, const BakeScene& scene)
    : receivers_(receivers), slots_(slots), scene_(scene) {
    using Placed = std::pair<std::uint64_t, int>;
    std::map<std::int64_t, std::vector<Placed>> byKind;
    for (std::size_t item = 0; item < slots.size(); ++item) {
        const Receiver& receiver = receivers[slots[item].receiver];
        byKind[kindOf(receiver, slots[item].phase, scene)].emplace_back(mortonCode(receiver.position),
                                                                        static_cast<int>(item));
    }
    std::vector<std::vector<Placed>> kinds;
    kinds.reserve(byKind.size());
    for (auto& [kind, placed] : byKind)
        kinds.push_back(std::move(placed));
    parallelFor(kinds.size(), [&](std::size_t kind) { std::sort(kinds[kind].begin(), kinds[kind].end()); });

    order_.reserve(slots.size());
    for (const std::vector<Placed>& placed : kinds) {
        Vec3 previous{0};
        for (std::size_t at = 0; at < placed.size(); ++at) {
            const Vec3& position = receivers[slots[placed[at].second].receiver].position;
            if (at == 0 || order_.size() - tileStarts_.back() == kLanes ||
                largest(glm::abs(position - previous)) > kLongestJump) {
                if (at == 0 || tileStarts_.size() - batchStarts_.back() == kTilesInBatch)
                    batchStarts_.push_back(tileStarts_.size());
                tileStarts_.push_back(order_.size());
            }
            order_.push_back(placed[at].second);
            previous = position;
        }
    }
    batchStarts_.push_back(tileStarts_.size());
    tileStarts_.push_back(order_.size());
}

Tile Tiling::tile(std::size_t index) const {
    const int count = static_cast<int>(tileStarts_[index + 1] - tileStarts_[index]);
    Tile tile;
    tile.active = (1U << count) - 1;
    for (int lane = 0; lane < kLanes; ++lane) {
        tile.item[lane] = order_[tileStarts_[index] + (lane < count ? lane : 0)];
        tile.receiver[lane] = slots_[tile.item[lane]].receiver;
        const Receiver& receiver = receivers_[tile.receiver[lane]];
        tile.position.set(lane, receiver.position);
        tile.normal.set(lane, receiver.normal);
        tile.cluster[lane] = receiver.cluster;
        tile.size[lane] = receiver.size;
        tile.bounds.add(receiver.position);
        if (receiver.surface < 0)
            continue;
        const BakeSurface& surface = scene_.surfaces()[receiver.surface];
        tile.depth[lane] = 2 * surface.reception.sampleOffset;
        if (!surface.lightmapped && surface.shader->light.forceSunlight)
            tile.alwaysSunlit |= 1U << lane;
    }
    tile.facing = facingOf(receivers_[tile.receiver[0]], scene_);
    tile.shadowGroup = shadowGroupOf(receivers_[tile.receiver[0]], scene_);
    tile.phase = slots_[tile.item[0]].phase;
    return tile;
}

std::vector<Tile> Tiling::batch(std::size_t index) const {
    std::vector<Tile> tiles;
    tiles.reserve(kTilesInBatch);
    for (std::size_t at = batchStarts_[index]; at < batchStarts_[index + 1]; ++at)
        tiles.push_back(tile(at));
    return tiles;
}

} // namespace q3kiln
