#include "light/baker/incremental/kept_surfaces.h"

namespace q3kiln {

KeptSurfaces::KeptSurfaces(const Layout& layout, const BakeJob& job)
    : layout_(layout), tiles_(tileSurfaces(layout, job)) {
    tiles_.bySlot.emplace(tileSlots(layout, *tiles_.cells, job.scene));
    surroundings_ = gatherSurroundings(layout, tiles_, job);
}

Solution KeptSurfaces::light(const BakeJob& job) {
    return lightWith(direct_, job);
}

Solution KeptSurfaces::lightAfresh(const BakeJob& job) {
    Direct fresh;
    Solution solution = lightWith(fresh, job);
    direct_ = std::move(fresh);
    return solution;
}

Solution KeptSurfaces::lightWith(Direct& direct, const BakeJob& job) {
    if (surroundings_.reflectors)
        surroundings_.reflectors->tint(job);
    direct.sampling.renew(*tiles_.byReceiver, job);
    const std::set<Channel> channels = channelsOf(job.sources);
    std::erase_if(direct.fields, [&](const auto& kept) { return !channels.contains(kept.first.first); });
    const auto trace = [&](const Channel& channel, Share share) {
        return direct.fields[{channel, share}].update(channel, share, tiles_, direct.sampling, job);
    };
    return sumLight(layout_, tiles_, surroundings_, trace, job);
}

} // namespace q3kiln
