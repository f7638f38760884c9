#pragma once

#include "light/baker/charts/samples.h"
#include "light/baker/rays/sampling.h"
#include "light/baker/sources/falloff.h"

#include <span>
#include <vector>

namespace q3kiln {

/// Up to 16 receivers that lie near each other and face alike, so that their rays travel as one packet.
/// Idle lanes repeat the first.
struct Tile {
    LaneVectors position;
    LaneVectors normal;
    Lanes<int> item{}; ///< what each lane's result belongs to
    Lanes<int> receiver{};
    Lanes<int> cluster{};
    Lanes<float> size{};
    Lanes<float> depth{}; ///< see depthToBack
    LaneMask active = 0;
    LaneMask alwaysSunlit = 0; ///< see BakeMesh
    Bounds bounds;
    Facing facing = Facing::Front;
    int shadowGroup = kWorldShadows;
    int phase = 0;
};

/// One receiver taking the samples of one phase.
struct Slot {
    int receiver = 0;
    int phase = 0;
};

/// Slots in the order of a space-filling curve, cut into tiles and batches of tiles.
class Tiling {
public:
    /// A tile's items are indices into `slots`, which start with one for each receiver in turn. The receivers, the
    /// slots and the scene must outlive the tiling. If `standIns` is given, only the slots that are their own are
    /// tiled.
    Tiling(std::span<const Receiver> receivers, std::span<const Slot> slots, const TracedScene& scene,
           std::span<const int> standIns = {});
    /// With one slot of phase 0 for each receiver.
    Tiling(std::span<const Receiver> receivers, const TracedScene& scene) : Tiling(receivers, {}, scene) {}

    std::span<const Receiver> receivers() const { return receivers_; }
    std::size_t tileCount() const { return tileStarts_.size() - 1; }
    Tile tile(std::size_t index) const;

    /// A batch is a run of tiles of one phase and facing: the unit of work for a thread.
    std::size_t batchCount() const { return batchStarts_.size() - 1; }
    std::size_t firstTileOf(std::size_t batch) const { return batchStarts_[batch]; }
    std::vector<Tile> batch(std::size_t index) const;
    int phaseOf(std::size_t batch) const { return slot(itemsOf(batch)[0]).phase; }
    Bounds boundsOf(std::size_t batch) const;
    std::span<const int> itemsOf(std::size_t batch) const {
        return {order_.data() + tileStarts_[batchStarts_[batch]], order_.data() + tileStarts_[batchStarts_[batch + 1]]};
    }

private:
    Slot slot(int item) const { return slots_.empty() ? Slot{item} : slots_[item]; }

    std::span<const Receiver> receivers_;
    std::span<const Slot> slots_;
    const TracedScene& scene_;
    std::vector<int> order_;
    std::vector<std::size_t> tileStarts_;
    std::vector<std::size_t> batchStarts_;
};

/// How far behind a receiver the same point of its surface's back is, where a two-sided surface takes light from
/// behind. Zero if it is one-sided, or if that point is buried.
float depthToBack(const Vec3& position, const Vec3& normal, const MeshSettings& settings, const Solids& solids);

/// The place of a point along a Z-order curve through the world, in steps of one unit.
std::uint64_t mortonCode(const Vec3& point);

} // namespace q3kiln
