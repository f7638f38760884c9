#include "light/baker/incremental/kept_direct.h"

#include "core/parallel.h"

#include <algorithm>
#include <utility>

namespace q3kiln {
namespace {

/// Taking a light away again leaves up to 2^-24 of the sums that it was in. A tile is traced whole before those
/// remainders can add up to a thousandth of a level.
constexpr float kMostWear = 1 << 14;

bool mayReach(const DirectPass& pass, const Tiling& tiling, std::size_t batch) {
    const int phase = tiling.phaseOf(batch);
    if (!pass.suns[phase].empty() || pass.lights[phase].empty())
        return !pass.suns[phase].empty();
    return pass.lights[phase].anyWithinReach(tiling.boundsOf(batch));
}

template <class ColourAt>
float peakOf(const Tile& tile, const ColourAt& colourAt) {
    Vec3 peak{0};
    forLanes(tile.active, [&](int lane) { peak = glm::max(peak, glm::abs(colourAt(lane))); });
    return largest(peak);
}

} // namespace

const LightField& KeptDirect::update(const Channel& channel, Share share, const SurfaceTiles& tiles,
                                     const KeptSampling& sampling, const BakeJob& job) {
    const Tiling& tiling = share == Share::Exact ? *tiles.byReceiver : *tiles.bySlot;
    const auto wanted = [&](const Channel& other) { return other == channel; };
    const DirectPass whole = sampling.pass(job, share, false, wanted);
    // A floor is no sum, so one of its lights cannot be taken out of it.
    if (channel.mixing != Mixing::Floor && sampling.continues() && !wear_.empty() && !whole.empty()) {
        applyChange(tiling, sampling.change(job, share, false, wanted), whole, job);
    } else {
        field_ = traceChannel(channel, share, tiles, sampling.sampling(), job);
        wear_.assign(tiling.tileCount(), 0);
    }
    return field_;
}

void KeptDirect::applyChange(const Tiling& tiling, const PassChange& change, const DirectPass& whole,
                             const BakeJob& job) {
    parallelFor(tiling.batchCount(), [&](std::size_t batch) {
        if (!mayReach(change.gone, tiling, batch) && !mayReach(change.come, tiling, batch))
            return;
        const std::vector<Tile> tiles = tiling.batch(batch);
        const Candidates nearGone = lightsNear(tiles, change.gone, job);
        const Candidates nearCome = lightsNear(tiles, change.come, job);
        std::optional<Candidates> nearAll;
        for (std::size_t number = 0; number < tiles.size(); ++number) {
            const Tile& tile = tiles[number];
            Arrival gone = traceDirect(tile, nearGone, change.gone, job);
            Arrival come = traceDirect(tile, nearCome, change.come, job);
            const float moved = peakOf(tile, [&](int lane) { return gone.colour[lane]; }) +
                                peakOf(tile, [&](int lane) { return come.colour[lane]; });
            if (moved == 0)
                continue;
            float& wear = wear_[tiling.firstTileOf(batch) + number];
            wear += moved + peakOf(tile, [&](int lane) { return field_.colour[tile.item[lane]]; });
            const bool mended = wear < kMostWear;
            if (!mended) {
                if (!nearAll)
                    nearAll = lightsNear(tiles, whole, job);
                come = traceDirect(tile, *nearAll, whole, job);
                wear = 0;
            }
            const auto set = [&](std::vector<Vec3>& values, const LaneVectors& less, const LaneVectors& more) {
                forLanes(values.empty() ? 0 : tile.active, [&](int lane) {
                    Vec3& value = values[tile.item[lane]];
                    value = mended ? value - less[lane] + more[lane] : more[lane];
                });
            };
            set(field_.colour, gone.colour, come.colour);
            set(field_.direction, gone.direction, come.direction);
        }
    });
}

} // namespace q3kiln
