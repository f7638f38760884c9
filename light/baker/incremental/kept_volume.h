#pragma once

#include "light/baker/incremental/kept_sampling.h"
#include "light/baker/solve/volume_light.h"

namespace q3kiln {

/// lightVolume, for the same points again and again, on the terms of KeptSurfaces.
class KeptVolume {
public:
    /// The scene must outlive it.
    KeptVolume(const std::vector<Vec3>& points, VolumeForm form, const TracedScene& scene);

    VolumeLight light(const Solution& solution, const BakeJob& job);
    /// With the sources of the last call, but all traced again as in a clean bake. If it throws, the tiles that it did
    /// not reach keep their beams, which hold under any sampling.
    VolumeLight lightAfresh(const Solution& solution, const BakeJob& job);

    bool matchesCleanBake() const { return sampling_.matchesCleanBake(); }

private:
    VolumeTiles tiles_;
    VolumeForm form_;
    KeptSampling sampling_;
    std::vector<int> styles_;
    std::vector<TracedTile> traced_;
};

} // namespace q3kiln
