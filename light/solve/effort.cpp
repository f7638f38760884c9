#include "q3kiln/light/solve/effort.h"

#include <limits>

namespace q3kiln {
namespace {

Effort effortFor(Quality quality) {
    constexpr float kAll = std::numeric_limits<float>::infinity();
    // clang-format off
    switch (quality) {
    //                               exact sampled levels point emitter  sky gather grid smoothing adaptive
    case Quality::Draft:     return {    6,      8,     8,    1,      4,  96,     8,  32,        3, true};
    case Quality::Normal:    return {   12,     24,     4,    8,     16, 320,    24,  64,        3, true};
    case Quality::Final:     return {   64,     64,     1,   16,     32, 1024,   64, 256,        2, true};
    case Quality::Reference: break;
    }
    return                          { kAll,      0, 0.25F,   16,     32, 4096,  2048, 512,        0, false};
    // clang-format on
}

} // namespace

Effort effortFor(const LightOptions& options) {
    Effort effort = effortFor(options.quality);
    // Bounce from afar is what varies most from ray to ray. Without it, fewer are as smooth.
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
