#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/team.h"

namespace q3kiln {

/// The table grows with the square of the clusters, and at this many is twice the engine's usual memory pool.
constexpr int kMostVisClusters = 46340;

struct VisOptions {
    /// Only a rough flood, which hides less.
    bool fast = false;
    /// Bounds the work, at about four minutes of one core. Clusters that need more than their share keep the rough
    /// flood.
    std::int64_t mostBeams = 400'000'000;
};

/// Which of the level's clusters may see which, from its tree alone. Nothing that can be seen is hidden, except by an
/// antiportal or the far plane. A level that is not sealed, or has too many clusters, gets none and a message.
/// Only the team's leader gets a result.
Visibility computeVisibility(const Level& level, const Assets& assets, const VisOptions& options,
                             Diagnostics& diagnostics, Team& team = Team::alone());

} // namespace q3kiln
