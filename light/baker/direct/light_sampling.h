#pragma once

#include "light/baker/work/job.h"
#include "light/baker/work/tiles.h"

#include <span>
#include <vector>

namespace q3kiln {

/// How a scene's lights are shared between exact and sampled work. It depends only on what a light gives at a point,
/// never on the tile that the point is in, so tiles leave no trace.
///
/// - Up to `exactAbove`, and fading out until twice that, a light is sampled: one luxel in each cell of four traces
///   it, and the cell's mean gives it back whole.
/// - Below `faintBelow`, a light is traced only while it is above its own draw from 0 to `faintBelow`, and then gives
///   `faintBelow`. On average that is what it should give (Tokuyoshi and Harada, "Stochastic Light Culling", 2016).
struct LightPlan {
    float exactAbove = 0;
    float faintBelow = 0;
};

/// The luxels of one phase sample a lamp. Where it is faint, it is culled below `draw`, from 0 to 1, times
/// LightPlan::faintBelow.
struct SampledLamp {
    const Lamp* light;
    float draw;
    int phase;
};

/// How the lamps are sampled at some tiles.
struct LightSampling {
    LightPlan plan;
    std::vector<SampledLamp> lamps; ///< along a space-filling curve, so that neighbours get evenly spread draws
};

std::vector<SampledLamp> sampleLamps(const std::vector<Lamp>& lamps);

/// The plan has the lowest thresholds that keep a survey of the tiles within the effort. They are zero if all lamps
/// fit.
LightSampling sampleLights(const Tiling& tiling, const BakeJob& job);

/// What the light gives each lane unshadowed; zero where that is no more than `cutoff`, and in idle lanes.
Lanes<float> unshadowed(const Lamp& light, const Tile& tile, float cutoff);

} // namespace q3kiln
