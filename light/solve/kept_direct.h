#pragma once

#include "light/solve/allotment.h"

namespace q3kiln {

/// The light of one direct pass over a tiling, kept so that an edit costs only the rays of the lights that it changes.
class KeptDirect {
public:
    /// The light of the job's sources on that channel, for each of the tiling's `items`. `allotment` must have been
    /// renewed once since the last call.
    const LightField& update(const Tiling& tiling, std::size_t items, const Allotment& allotment, Share share,
                             const Channel& channel, const BakeJob& job);
    /// Gives up the light, so that the next update traces it all.
    LightField release();

private:
    void applyChange(const Tiling& tiling, const PassChange& change, const DirectPass& whole, const BakeJob& job);

    LightField field_;
    /// For each tile, the sum of the largest values that were rounded since it was last traced whole.
    std::vector<float> wear_;
};

} // namespace q3kiln
