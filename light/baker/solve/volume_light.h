#pragma once

#include "light/baker/solve/surface_light.h"
#include "q3kiln/core/harmonics.h"

namespace q3kiln {

// Light at points in the open, which take it from every side.

/// Points in packets.
struct VolumeTiles {
    /// The scene must outlive it.
    VolumeTiles(const std::vector<Vec3>& points, const TracedScene& scene);

    std::vector<Receiver> receivers;
    Tiling tiling;
};

/// How the light at a point is summed up.
enum class VolumeForm { AmbientAndDirected, Harmonics };

struct AmbientAndDirected {
    Vec3 ambient{0};
    Vec3 directed{0};
};

/// Each list that the form fills has an entry for each point.
struct VolumeLight {
    std::vector<Vec3> directions;                        ///< towards the directed light of all styles
    std::vector<std::vector<AmbientAndDirected>> styles; ///< for each of the solution's
    std::vector<Harmonics> harmonics;                    ///< of all styles together
};

VolumeLight lightVolume(const VolumeTiles& tiles, VolumeForm form, const Solution& solution, const BakeJob& job);

// The steps of lightVolume.

/// The job with the effort that points take.
BakeJob volumeJob(const BakeJob& job);

/// Accepts the channels whose direct light counts for a style.
ChannelFilter channelsInStyle(int style, const BakeOptions& options);

/// What rays in all directions found from the points of one tile.
struct SphereHits {
    /// For each ray, the reflector that each lane sees; empty if nothing bounces.
    std::vector<Lanes<std::uint32_t>> reflectors;
    /// In place of the reflectors, in a reference bake.
    std::vector<HitPacket> hits;
    /// The rays that met masks or glass, in order, and the share that those let through.
    std::vector<std::pair<std::size_t, LaneVectors>> passed;
    LaneVectors flood;
    Lanes<float> closedIn{}; ///< if the volume takes dirt
};

/// All that has been traced for a tile. A point's light is split about its main direction, so sources stay apart.
struct TracedTile {
    std::vector<std::vector<TileBeam>> beams; ///< for each style
    std::optional<SphereHits> sphere;
};

/// Traces a pass for each style, and sums up. If `kept` is given, it has what was traced for a tile before, and the new
/// beams are added there. `job` is a volumeJob.
VolumeLight addVolumeLight(const VolumeTiles& tiles, VolumeForm form, const std::vector<DirectPass>& passes,
                           const Solution& solution, const BakeJob& job,
                           const std::function<TracedTile&(std::size_t tile)>& kept = {});

} // namespace q3kiln
