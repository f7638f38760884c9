#pragma once

#include "q3kiln/light/solve/path_tracer.h"

#include <optional>

namespace q3kiln {

/// The light of one style.
struct LightLayer {
    int style = 0;
    LightField received;               ///< for each receiver
    std::vector<Vec3> reflected;       ///< for each reflector; empty if nothing bounces
    std::unique_ptr<PathTracer> paths; ///< in place of the reflectors, in a reference bake
};

struct Solution {
    std::vector<LightLayer> layers; ///< the steady one first
    std::optional<Reflectors> reflectors;
};

Solution solveSurfaces(const Layout& layout, const ChartIndex& index, const BakeJob& job);

} // namespace q3kiln
