#include "light/baker/work/effort.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace q3kiln {
namespace {

Effort effortFor(Quality quality) {
    constexpr float kAll = std::numeric_limits<float>::infinity();
    // clang-format off
    switch (quality) {
    //                               exact sampled levels point emitter  sky gather grid smoothing adaptive penumbra reflector levels
    case Quality::Draft:     return {    6,      8,     8,    1,      4,  96,     8,  32,        5, true,      64,       64,     8};
    case Quality::Normal:    return {   24,     24,     4,    8,     16, 320,    24,  64,        5, true,     256,       32,     1};
    case Quality::Final:     return {   64,     64,     1,   16,     32, 1024,   64, 256,        3, true,     512,       16,  0.5F};
    case Quality::Reference: break;
    }
    return                          { kAll,      0, 0.25F,   16,     32, 4096,  2048, 512,        0, false,    512,       16, 0.25F};
    // clang-format on
}

} // namespace

Effort effortFor(const BakeOptions& options) {
    Effort effort = effortFor(options.quality);
    // Bounce from afar is what varies most from ray to ray. Without it, fewer are as smooth.
    if (options.quality == Quality::Normal && (options.bounces == 0 || options.dropFaintBounce)) {
        effort.gatherRays = 12;
        effort.bounceSmoothing = 3;
        effort.reflectorSide = 64;
    }
    // Whoever drops faint light has asked for speed, and is used to harder shadows.
    if (options.quality == Quality::Normal && options.dropFaintBounce) {
        effort.exactLights = 12;
        effort.levelsPerEmitterRay = effort.levelsPerRay;
    }
    // A scale above 1 takes fewer luxels instead: see Coarsening.
    if (options.levelScale < 1 && options.quality != Quality::Reference) {
        effort.gatherRays = 4 * static_cast<int>(std::lround(effort.gatherRays / 4.0 / options.levelScale));
        effort.bounceSmoothing =
            std::max(1, static_cast<int>(std::lround(1.0 * effort.bounceSmoothing * options.levelScale)));
    }
    if (options.supersampling)
        effort.pointRays = *options.supersampling <= 1   ? 1
                           : *options.supersampling == 2 ? 4
                           : *options.supersampling == 3 ? 8
                                                         : 16;
    return effort;
}

} // namespace q3kiln
