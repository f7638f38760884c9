#include "q3kiln/light/solve/effort.h"

#include "q3kiln/light/sources/sources.h"

namespace q3kiln {
namespace {

Effort effortFor(Quality quality) {
    switch (quality) {
    case Quality::Draft:
        return {6, 6, 8, 1, 4, 12, 32, 2};
    case Quality::Normal:
        return {16, 16, 3, 8, 16, 32, 64, 2};
    case Quality::Final:
        return {64, 64, 1, 16, kEmitterPoints, 128, 256, 1};
    case Quality::Reference:
        break;
    }
    return {std::numeric_limits<float>::infinity(), 0, 0.25F, 16, kEmitterPoints, 2048, 512, 1, false};
}

} // namespace

Effort effortFor(const LightOptions& options) {
    Effort effort = effortFor(options.quality);
    if (options.supersampling)
        effort.pointRays = *options.supersampling <= 1   ? 1
                           : *options.supersampling == 2 ? 4
                           : *options.supersampling == 3 ? 8
                                                         : 16;
    return effort;
}

} // namespace q3kiln
