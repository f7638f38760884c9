#include "light/baker/work/tiles.h"

#include "core/large_vector.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <utility>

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

Tiling::Tiling(std::span<const Receiver> receivers, std::span<const Slot> slots, const TracedScene& scene,
               std::span<const int> standIns)
    : receivers_(receivers), slots_(slots), scene_(scene) {
    const std::size_t items = std::max(slots.size(), receivers.size());
    using ByKind = std::map<std::int64_t, std::vector<Placed>>;
    std::vector<ByKind> ranges(items / kItemsInRange + 1);
    parallelForRanges(items, [&](std::size_t first, std::size_t end) {
        std::array<std::pair<std::int64_t, std::vector<Placed>*>, 4> latest{};
        for (std::size_t item = first; item < end; ++item) {
            if (!standIns.empty() && standIns[item] != static_cast<int>(item))
                continue;
            const auto [number, phase] = slot(static_cast<int>(item));
            const Receiver& receiver = receivers[number];
            const std::int64_t kind = kindOf(receiver, phase, scene);
            auto& last = latest[phase];
            if (last.second == nullptr || last.first != kind)
                last = {kind, &ranges[first / kItemsInRange][kind]};
            last.second->emplace_back(mortonCode(receiver.position), static_cast<int>(item));
        }
    });
    struct Kind {
        std::vector<std::vector<Placed>> parts;
        std::size_t first = 0;
        std::size_t count = 0;
        std::vector<std::size_t> tileStarts;
    };
    std::map<std::int64_t, Kind> byKind;
    for (ByKind& range : ranges) {
        for (auto& [kind, part] : range) {
            byKind[kind].count += part.size();
            byKind[kind].parts.push_back(std::move(part));
        }
    }
    std::vector<Kind*> kinds;
    std::size_t count = 0;
    for (auto& [code, kind] : byKind) {
        kind.first = std::exchange(count, count + kind.count);
        kinds.push_back(&kind);
    }
    order_ = largeVector<int>(count);
    parallelFor(kinds.size(), [&](std::size_t number) {
        Kind& kind = *kinds[number];
        std::vector<Placed> placed;
        placed.reserve(kind.count);
        for (const std::vector<Placed>& part : std::exchange(kind.parts, {}))
            placed.insert(placed.end(), part.begin(), part.end());
        sortByCode(placed);
        for (std::size_t at = 0; at < placed.size(); ++at)
            order_[kind.first + at] = placed[at].second;
        for (std::size_t first = 0; first < placed.size(); first = tileEnd(placed, first))
            kind.tileStarts.push_back(kind.first + first);
    });
    for (const Kind* kind : kinds) {
        for (std::size_t tile = 0; tile < kind->tileStarts.size(); tile += kTilesInBatch)
            batchStarts_.push_back(tileStarts_.size() + tile);
        tileStarts_.insert(tileStarts_.end(), kind->tileStarts.begin(), kind->tileStarts.end());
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
        tile.receiver[lane] =
            tile.item[lane] < std::ssize(receivers_) ? tile.item[lane] : slots_[tile.item[lane]].receiver;
    }
    for (int lane = 0; lane < kLanes; ++lane) {
        const Receiver& receiver = receivers_[tile.receiver[lane]];
        tile.position.set(lane, receiver.position);
        tile.normal.set(lane, receiver.normal);
        tile.cluster[lane] = receiver.cluster;
        tile.size[lane] = receiver.size;
    }
    for (int lane = 0; lane < kLanes; ++lane)
        tile.bounds.add(tile.position[lane]);
    tile.facing = facingOf(receivers_[tile.receiver[0]], scene_);
    tile.shadowGroup = shadowGroupOf(receivers_[tile.receiver[0]], scene_);
    tile.phase = slot(tile.item[0]).phase;
    const LaneMask vertices = tile.facing == Facing::EveryWay ? 0 : tile.active & ~lanesAbove(tile.size, 0);
    forLanes(tile.facing == Facing::BothSides ? tile.active : vertices, [&](int lane) {
        const BakeMesh& mesh = scene_.meshes()[receivers_[tile.receiver[lane]].mesh];
        tile.depth[lane] = depthToBack(tile.position[lane], tile.normal[lane], mesh.settings, scene_.solids());
        tile.alwaysSunlit |= mesh.alwaysSunlit ? vertices & kLaneBits[lane] : 0;
    });
    return tile;
}

Bounds Tiling::boundsOf(std::size_t batch) const {
    Bounds bounds;
    for (const int item : itemsOf(batch))
        bounds.add(receivers_[slot(item).receiver].position);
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
