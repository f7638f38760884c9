#include "q3kiln/light/solve/effort.h"

#include "q3kiln/light/sources/sources.h"

namespace q3kiln {
namespace {

Effort effortFor(Quality quality) {
    switch (quality) {
    case Quality::Draft:
        return {6, 8, 8, 1, 4, 8, 32, 2};
    case Quality::Normal:
        return {12, 24, 4, 8, 16, 24, 64, 2};
    case Quality::Final:
        return {64, 64, 1, 16, kEmitterPoints, 64, 256, 1};
    case Quality::Reference:
        break;
    }
    return {std::numeric_limits<float>::infinity(), 0, 0.25F, 16, kEmitterPoints, 2048, 512, 1, false};
}

} // namespace

Effort effortFor(const LightOptions& options) {
    Effort effort = effortFor(options.quality);
    // Bounce from afar is what varies most from ray to ray. Sky light and dirt alone are as smooth with fewer.
    if (options.quality == Quality::Normal && (options.bounces == 0 || options.dropFaintBounce))
        effort.gatherRays = 12;
    if (options.supersampling)
        effort.pointRays = *options.supersampling <= 1   ? 1
                           : *options.supersampling == 2 ? 4
                           : *options.supersampling == 3 ? 8
                                                         : 16;
    return effort;
}

} // namespace q3kiln
