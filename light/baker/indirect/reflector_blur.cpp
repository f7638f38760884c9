#include "light/baker/indirect/reflector_blur.h"

#include "core/parallel.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {

ReflectorBlur::ReflectorBlur(const Layout& layout, std::span<const int> byReceiver, const IndexGroups& members,
                             float side)
    : side_(side), conductances_(members.size()), luxels_(members.size(), 1) {
    neighbours_ = IndexGroups(members.size(), layout.stretches.size(), [&](std::size_t stretch, const auto& add) {
        for (const LuxelCell& cell : layout.stretches[stretch].cells.of(layout.cells)) {
            const int here = byReceiver[cell[0]];
            for (const int there : {byReceiver[cell[1]], byReceiver[cell[2]]}) {
                if (here != there && here != 0 && there != 0) {
                    add(here, there);
                    add(there, here);
                }
            }
        }
    });
    parallelForRanges(members.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t reflector = std::max<std::size_t>(first, 1); reflector < end; ++reflector) {
            // A pass gives a sixth of a block's light to each of four neighbours, or less if the block is too large.
            const float share = std::min(side / (2 * layout.receivers[members[reflector][0]].size + 1e-6F), 1.0F);
            luxels_[reflector] = static_cast<float>(members[reflector].size());
            conductances_[reflector] =
                share * share * luxels_[reflector] * 2 / 3 /
                std::max(static_cast<float>(neighbours_[reflector].size()), 4 * std::sqrt(luxels_[reflector]));
        }
    });
}

std::vector<Vec3> ReflectorBlur::spread(std::vector<Vec3> light, float variance) const {
    std::vector<Vec3> next(light.size());
    for (long passes = std::lround(3 * variance / (side_ * side_)); passes > 0; --passes) {
        parallelForRanges(light.size(), [&](std::size_t first, std::size_t end) {
            for (std::size_t here = first; here < end; ++here) {
                Vec3 inflow{0};
                for (const int there : neighbours_[here])
                    inflow += (light[there] - light[here]) * std::min(conductances_[here], conductances_[there]);
                next[here] = light[here] + inflow / luxels_[here];
            }
        });
        light.swap(next);
    }
    return light;
}

} // namespace q3kiln
