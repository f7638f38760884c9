#pragma once

#include "q3kiln/core/team.h"
#include "q3kiln/light/solve/field.h"
#include "q3kiln/light/solve/light_plan.h"

#include <atomic>
#include <functional>

namespace q3kiln {

/// What the passes of one bake share.
struct BakeJob {
    const BakeScene& scene;
    const Sources& sources;
    const LightOptions& options;
    Effort effort;
    Diagnostics& diagnostics;
    std::atomic<std::size_t>& rays;
    /// Only its leader gets the whole of each LightField. Every member gets what the reflectors send.
    Team& team = Team::alone();

    bool directed() const { return options.deluxe != Deluxe::Off; }
};

/// Which part of the lights a pass traces: see LightPlan.
enum class Share {
    Exact,   ///< with the suns
    Sampled, ///< with the sky light; for tilings whose slots have phases
    Whole,   ///< with the suns and the sky light; faint lights are still drawn by lot
};

struct DirectPass {
    Share share = Share::Exact;
    LightPlan plan;
    std::array<std::vector<Candidate>, 4> lights; ///< by the phase of the tiles that trace them
    std::array<std::vector<Sun>, 4> suns;
};

/// The pass for the sources whose channel `wanted` accepts.
DirectPass directPass(const BakeJob& job, const LightPlan& plan, Share share, bool forGrid,
                      const std::function<bool(const Channel&)>& wanted);

/// What one source gives the lanes of a tile, and from where.
struct Arrival {
    LaneVectors colour;
    LaneVectors direction;
};

/// The lights of the pass that may reach a batch of tiles.
std::vector<Candidate> lightsNear(std::span<const Tile> batch, const DirectPass& pass, const BakeJob& job);

/// Sets `arrivals` to what each source gives a tile of that batch. With `summed`, there is one arrival: the sum of the
/// colours, and that of the directions times their luminance.
void traceDirect(const Tile& tile, std::span<const Candidate> nearBatch, const DirectPass& pass, bool summed,
                 const BakeJob& job, std::vector<Arrival>& arrivals);

/// Adds the pass's light to the items of `field`.
void addDirect(const Tiling& tiling, const DirectPass& pass, const BakeJob& job, const std::string& task,
               LightField& field);

} // namespace q3kiln
