#pragma once

#include "light/baker/incremental/kept_direct.h"

#include <map>

namespace q3kiln {

/// lightSurfaces, for one layout again and again. It gathers once, and then traces only the sources that have changed.
/// From one call to the next, jobs may differ in their sources, but for floodlight, and in how light bounces, so long
/// as it does. The sources of the last call must still be alive.
class KeptSurfaces {
public:
    /// The layout and the job's scene must outlive it.
    KeptSurfaces(const Layout& layout, const BakeJob& job);

    Solution light(const BakeJob& job);
    /// With the sources of the last call, but all traced again as in a clean bake. If it throws, nothing is lost.
    Solution lightAfresh(const BakeJob& job);

    bool matchesCleanBake() const { return direct_.sampling.matchesCleanBake(); }

private:
    struct Direct {
        KeptSampling sampling;
        std::map<std::pair<Channel, Share>, KeptDirect> fields;
    };
    Solution lightWith(Direct& direct, const BakeJob& job);

    const Layout& layout_;
    SurfaceTiles tiles_;
    Surroundings surroundings_;
    Direct direct_;
};

} // namespace q3kiln
