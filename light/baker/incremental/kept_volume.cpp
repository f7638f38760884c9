#include "light/baker/incremental/kept_volume.h"

#include <utility>

namespace q3kiln {
namespace {

/// Drops the beams of the sources that are gone, and gives the others their present numbers.
void dropChanged(std::vector<TileBeam>& beams, const KeptSampling& sampling, bool sunsChange) {
    std::erase_if(beams, [&](const TileBeam& beam) {
        return beam.light == TileBeam::kSun ? sunsChange : !sampling.successorOf(beam.light);
    });
    for (TileBeam& beam : beams)
        if (beam.light != TileBeam::kSun)
            beam.light = *sampling.successorOf(beam.light);
}

} // namespace

KeptVolume::KeptVolume(const std::vector<Vec3>& points, VolumeForm form, const TracedScene& scene)
    : tiles_(points, scene), form_(form), traced_(tiles_.tiling.tileCount()) {}

VolumeLight KeptVolume::light(const Solution& solution, const BakeJob& job) {
    const BakeJob lighter = volumeJob(job);
    sampling_.renew(tiles_.tiling, lighter);
    std::vector<int> styles;
    styles.reserve(solution.styles.size());
    for (const StyleLight& light : solution.styles)
        styles.push_back(light.style);
    const bool continues = std::exchange(styles_, styles) == styles && sampling_.continues();

    std::vector<DirectPass> passes;
    std::vector<bool> sunsChange;
    for (const int style : styles) {
        const ChannelFilter wanted = channelsInStyle(style, job.options);
        PassChange change = continues ? sampling_.change(job, Share::Whole, true, wanted)
                                      : PassChange{.come = sampling_.pass(job, Share::Whole, true, wanted)};
        passes.push_back(std::move(change.come));
        sunsChange.push_back(!change.gone.suns[0].empty());
    }
    return addVolumeLight(tiles_, form_, passes, solution, lighter, [&](std::size_t tile) -> TracedTile& {
        std::vector<std::vector<TileBeam>>& beams = traced_[tile].beams;
        if (!continues)
            beams.clear();
        for (std::size_t style = 0; style < beams.size(); ++style)
            dropChanged(beams[style], sampling_, sunsChange[style]);
        return traced_[tile];
    });
}

VolumeLight KeptVolume::lightAfresh(const Solution& solution, const BakeJob& job) {
    sampling_ = {};
    return light(solution, job);
}

} // namespace q3kiln
