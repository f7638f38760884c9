#pragma once

#include "light/baker/sources/sources.h"
#include "light/baker/work/effort.h"
#include "q3kiln/core/team.h"

#include <atomic>

namespace q3kiln {

struct Meter;

/// What the passes of one bake share.
struct BakeJob {
    const TracedScene& scene;
    const Sources& sources;
    const BakeOptions& options;
    Effort effort;
    Diagnostics& diagnostics;
    std::atomic<std::size_t>& rays;

    /// Whether the direction of light is wanted, and indirect light apart from the whole.
    bool directed = false;
    bool splits = false;

    /// Only its leader gets the whole of each result. Every member gets what the reflectors send.
    Team& team = Team::alone();
    Meter* meter = nullptr; ///< null unless the bake is timed
};

} // namespace q3kiln
