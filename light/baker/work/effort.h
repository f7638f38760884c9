#pragma once

#include "q3kiln/light/bake_options.h"

namespace q3kiln {

/// What a quality spends. None of it changes the expected brightness.
struct Effort {
    /// Over a scene, a luxel traces about this many of its strongest lights exactly, and samples the others.
    float exactLights = 0;
    /// About this many of the others.
    float sampledLights = 0;
    /// A shadow's edge gets one more ray for each so many levels of its depth.
    float levelsPerRay = 1;
    int pointRays = 1;   ///< at most, for a point light or a sun
    int emitterRays = 1; ///< at most, for a piece of a glowing surface
    /// Directions of sky light, of which each luxel takes a quarter.
    int skyDirections = 0;
    /// Rays into the hemisphere, for bounce, dirt and floodlight. Four neighbours share four times as many directions.
    int gatherRays = 0;
    int volumeRays = 0;
    /// Passes of the filter over bounce from afar, on luxels of 16 units. Finer ones get more. With 0, the
    /// reflectors are not blurred either.
    int bounceSmoothing = 1;
    /// Whether a few rays that agree may stand for the rest.
    bool adaptive = true;
    int penumbraRays = 8; ///< at most, for a light with a radius or a sun with an angle
    /// In units, of the blocks that bounce leaves from. Finer lattices have more luxels in a block, not more blocks.
    float reflectorSide = 64;
    /// As levelsPerRay, for a piece of a glowing surface. A ray that stands for a whole piece casts a hard shadow where
    /// a soft one belongs, and many such make blotches.
    float levelsPerEmitterRay = 1;
};

Effort effortFor(const BakeOptions& options);

} // namespace q3kiln
