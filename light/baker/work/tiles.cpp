#include "light/baker/work/tiles.h"

#include "core/parallel.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

namespace q3kiln {
namespace {

constexpr std::size_t kTilesInBatch = 32;
/// A tile ends early rather than leave a cube of 1024 units.
constexpr int kWidestJump = 3 * 10;
constexpr std::size_t kShortestTile = 11;

/// A Morton code, and the item that has it.
using Placed = std::pair<std::uint64_t, int>;

/// A tile ends at the widest jump of the curve that leaves it fairly full. On a lattice, that makes it 4 x 4.
std::size_t tileEnd(const std::vector<Placed>& placed, std::size_t first) {
    std::size_t best = first + 1;
    int widest = 0;
    for (std::size_t end = first + 1; end <= first + kLanes; ++end) {
        if (end == placed.size())
            return end;
        const auto jump = static_cast<int>(std::bit_width(placed[end - 1].first ^ placed[end].first));
        if (jump > kWidestJump)
            return end;
        if (end - first >= kShortestTile && jump >= widest) {
            widest = jump;
            best = end;
        }
    }
    return best;
}

Facing facingOf(const Receiver& receiver, const TracedScene& scene) {
    if (receiver.mesh < 0)
        return Facing::EveryWay;
    return scene.meshes()[receiver.mesh].settings.twoSided ? Facing::BothSides : Facing::Front;
}

int shadowGroupOf(const Receiver& receiver, const TracedScene& scene) {
    return receiver.mesh < 0 ? scene.volumeShadowGroup() : scene.meshes()[receiver.mesh].settings.shadowGroup;
}

/// Receivers may share a tile if this is equal: their shadow group, facing, phase and one of 26 directions.
std::int64_t kindOf(const Receiver& receiver, int phase, const TracedScene& scene) {
    int code = 0;
    for (int axis = 0; axis < 3; ++axis)
        code = 3 * code + (receiver.normal[axis] > 0.38F ? 1 : 0) + (receiver.normal[axis] < -0.38F ? 2 : 0);
    return ((std::int64_t{shadowGroupOf(receiver, scene)} * 3 + static_cast<int>(facingOf(receiver, scene))) * 4 +
            phase) *
               27 +
           code;
}

/// A stable radix sort, over only the bits that differ.
void sortByCode(std::vector<Placed>& placed) {
    constexpr int kDigitBits = 10;
    std::uint64_t differing = 0;
    for (const Placed& entry : placed)
        differing |= entry.first ^ placed[0].first;
    std::vector<Placed> sorted(placed.size());
    while (differing != 0) {
        const int shift = std::countr_zero(differing);
        const auto digit = [&](const Placed& entry) { return (entry.first >> shift) % (1U << kDigitBits); };
        std::array<std::uint32_t, 1U << kDigitBits> starts{};
        for (const Placed& entry : placed)
            ++starts[digit(entry)];
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        for (const Placed& entry : placed)
            sorted[starts[digit(entry)]++] = entry;
        placed.swap(sorted);
        differing &= ~(std::uint64_t{(1U << kDigitBits) - 1} << shift);
    }
}

std::uint64_t everyThirdBit(float coordinate) {
    // Off the middle of the curve, so that a scene around the origin does not differ in every bit.
    auto bits = static_cast<std::uint64_t>(std::clamp(coordinate + 86016.5F, 0.0F, 2097151.0F));
    bits = (bits | bits << 32) & 0x1f00000000ffffULL;
    bits = (bits | bits << 16) & 0x1f0000ff0000ffULL;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fULL;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3ULL;
    return (bits | bits << 2) & 0x1249249249249249ULL;
}

} // namespace

float depthToBack(const Vec3& position, const Vec3& normal, const MeshSettings& settings, const Solids& solids) {
    const float depth = 2 * settings.sampleOffset;
    return settings.twoSided && solids.isOpen(position - normal * depth) ? depth : 0;
}

std::uint64_t mortonCode(const Vec3& point) {
    return everyThirdBit(point.x) | everyThirdBit(point.y) << 1 | everyThirdBit(point.z) << 2;
}

std::vector<Slot> oneSlotEach(std::size_t count) {
    std::vector<Slot> slots(count);
    for (std::size_t index = 0; index < count; ++index)
        slots[index].receiver = static_cast<int>(index);
    return slots;
}

Tiling::Tiling(std::span<const Receiver> receivers, std::span<const Slot> slots, const TracedScene& scene,
               std::span<const int> standIns)
    : receivers_(receivers), slots_(slots), scene_(scene) {

    std::map<std::int64_t, std::vector<Placed>> byKind;
    std::vector<std::pair<std::int64_t, std::uint64_t>> keys(slots.size());
    parallelForRanges(slots.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t item = first; item < end; ++item) {
            const Receiver& receiver = receivers[slots[item].receiver];
            keys[item] = {kindOf(receiver, slots[item].phase, scene), mortonCode(receiver.position)};
        }
    });
    std::array<std::pair<std::int64_t, std::vector<Placed>*>, 4> latest{};
    for (std::size_t item = 0; item < slots.size(); ++item) {
        if (!standIns.empty() && standIns[item] != static_cast<int>(item))
            continue;
        auto& [kind, list] = latest[slots[item].phase];
        if (list == nullptr || kind != keys[item].first) {
            kind = keys[item].first;
            list = &byKind[kind];
        }
        list->emplace_back(keys[item].second, static_cast<int>(item));
    }
    std::vector<std::vector<Placed>> kinds;
    kinds.reserve(byKind.size());
    for (auto& [kind, placed] : byKind)
        kinds.push_back(std::move(placed));
    parallelFor(kinds.size(), [&](std::size_t kind) { sortByCode(kinds[kind]); });

    order_.reserve(slots.size());
    for (const std::vector<Placed>& placed : kinds) {
        for (std::size_t first = 0; first < placed.size();) {
            if (first == 0 || tileStarts_.size() - batchStarts_.back() == kTilesInBatch)
                batchStarts_.push_back(tileStarts_.size());
            tileStarts_.push_back(order_.size());
            for (const std::size_t end = tileEnd(placed, first); first < end; ++first)
                order_.push_back(placed[first].second);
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
        if (receiver.mesh < 0)
            continue;
        const BakeMesh& mesh = scene_.meshes()[receiver.mesh];
        tile.depth[lane] = depthToBack(receiver.position, receiver.normal, mesh.settings, scene_.solids());
        if (!mesh.hasLuxels() && mesh.alwaysSunlit)
            tile.alwaysSunlit |= 1U << lane;
    }
    tile.facing = facingOf(receivers_[tile.receiver[0]], scene_);
    tile.shadowGroup = shadowGroupOf(receivers_[tile.receiver[0]], scene_);
    tile.phase = slots_[tile.item[0]].phase;
    return tile;
}

Bounds Tiling::boundsOf(std::size_t batch) const {
    Bounds bounds;
    for (const int item : itemsOf(batch))
        bounds.add(receivers_[slots_[item].receiver].position);
    return bounds;
}

std::vector<Tile> Tiling::batch(std::size_t index) const {
    std::vector<Tile> tiles;
    tiles.reserve(kTilesInBatch);
    for (std::size_t at = batchStarts_[index]; at < batchStarts_[index + 1]; ++at)
        tiles.push_back(tile(at));
    return tiles;
}

} // namespace q3kiln
