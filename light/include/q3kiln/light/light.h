#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/bsp/lighting.h"
#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/team.h"
#include "q3kiln/light/bake_times.h"
#include "q3kiln/light/light_options.h"

#include <cstddef>
#include <memory>

namespace q3kiln {

struct BakeCounts {
    std::size_t lights = 0;
    std::size_t charts = 0;
    std::size_t luxels = 0;
    std::size_t rays = 0;
    std::size_t coveredTexels = 0; ///< those of the pages that charts read, and their padding
};

struct Baked {
    Level level; ///< with new lightmaps, lightmap coordinates, vertex colours and grid
    Lighting lighting;
    BakeCounts counts;
    BakeTimes times; ///< empty unless the options ask for them
};

/// Lays out new charts and lights them. The lights are those of `level.source`, or else those among its entities.
/// Only the team's leader gets a result.
Baked bakeLight(Level level, const Assets& assets, const LightOptions& options, Diagnostics& diagnostics,
                Team& team = Team::alone());

/// Lights one level again and again as its lights are edited. It keeps all that does not depend on them, with what each
/// gather ray hit, so a later bake traces only the shadows of the sources that have changed.
class Baker {
public:
    Baker();
    Baker(Baker&&) noexcept;
    Baker& operator=(Baker&&) noexcept;
    ~Baker();

    /// The first call gives what bakeLight does. In a later one, `level` may differ only in its entities and its
    /// places, with every brush entity and the _skybox where they were, and `assets` only in the numbers of suns and
    /// sky light. The result then differs from a clean bake in the noise of faint light alone.
    ///
    /// Lights, suns, ambient light and the bounce and tone options may change freely. Most other options, floodlight,
    /// dirt, the importance volumes, and bounce turned on or off, make it start afresh, as does a call that throws.
    Baked bake(Level level, std::shared_ptr<const Assets> assets, const LightOptions& options,
               Diagnostics& diagnostics);

    /// Whether the last result has the noise of a clean bake too.
    bool isSettled() const;
    /// If it has not: what bakeLight would give for the last bake, whose `level` it must be given again. It traces all
    /// direct light, but no gather ray. A listener of `diagnostics` may throw to interrupt it, and nothing kept is
    /// lost.
    Baked settle(Level level, Diagnostics& diagnostics);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace q3kiln
