#pragma once

#include "light/baker/incremental/kept_sampling.h"
#include "light/baker/solve/surface_light.h"

namespace q3kiln {

/// The light of one direct pass over a tiling, kept so that an edit costs only the rays of the lights that it changes.
class KeptDirect {
public:
    /// Gives what traceChannel does. `sampling` must have been renewed once since the last call.
    const LightField& update(const Channel& channel, Share share, const SurfaceTiles& tiles,
                             const KeptSampling& sampling, const BakeJob& job);

private:
    void applyChange(const Tiling& tiling, const PassChange& change, const DirectPass& whole, const BakeJob& job);

    LightField field_;
    /// For each tile, the sum of the largest values that were rounded since it was last traced whole.
    std::vector<float> wear_;
};

} // namespace q3kiln
