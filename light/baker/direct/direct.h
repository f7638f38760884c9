#pragma once

#include "light/baker/direct/candidates.h"
#include "light/baker/direct/light_sampling.h"
#include "light/baker/work/field.h"
#include "light/baker/work/job.h"

#include <atomic>
#include <functional>

namespace q3kiln {

/// Which part of the lights a pass traces: see LightPlan.
enum class Share {
    Exact,   ///< with the suns
    Sampled, ///< with the sky light; for tilings whose slots have phases
    Whole,   ///< with the suns and the sky light; faint lights are still culled at random
};

struct DirectPass {
    Share share = Share::Exact;
    LightPlan plan;
    std::array<Candidates, 4> lights; ///< by the phase of the tiles that trace them
    std::array<std::vector<Sun>, 4> suns;

    bool empty() const;
};

using ChannelFilter = std::function<bool(const Channel&)>;

/// The pass for the job's suns and domes and for `lamps`, if `wanted` accepts their channel.
DirectPass directPass(const BakeJob& job, const LightPlan& plan, std::span<const SampledLamp> lamps, Share share,
                      bool forVolume, const ChannelFilter& wanted);

/// Light at the lanes of a tile, and where it comes from.
struct Arrival {
    LaneVectors colour;
    LaneVectors direction;
};

/// What one source gives the lanes of a tile.
struct TileBeam {
    static constexpr int kSun = -1;

    std::array<Lanes<float>, 3> colour{};
    Vec3 place{0};    ///< of a light; the direction of a sun
    int light = kSun; ///< into Sources::lamps
};

/// The lights of the pass that may reach a batch of tiles.
Candidates lightsNear(std::span<const Tile> batch, const DirectPass& pass, const BakeJob& job);

/// The sum of the colours that the sources give a tile of that batch, and that of the directions times their luminance.
Arrival traceDirect(const Tile& tile, const Candidates& nearBatch, const DirectPass& pass, const BakeJob& job);

/// The same light, added to `beams` source by source.
void traceBeams(const Tile& tile, const Candidates& nearBatch, const DirectPass& pass, const BakeJob& job,
                std::vector<TileBeam>& beams);

/// Adds an arrival, with unit directions, for each beam.
void addArrivals(const Tile& tile, std::span<const TileBeam> beams, std::vector<Arrival>& arrivals);

/// Adds the pass's light to the items of `field`.
void addDirect(const Tiling& tiling, const DirectPass& pass, const BakeJob& job, const std::string& task,
               LightField& field);

} // namespace q3kiln
