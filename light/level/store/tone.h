#pragma once

#include "q3kiln/core/math.h"
#include "q3kiln/light/light_options.h"

namespace q3kiln {

/// From summed light to the levels that tone works on: see LightLimits::gamma.
Vec3 encodedSum(const Vec3& light, float gamma);

/// Contrast, gamma, exposure, saturation and compensation. Nothing is clamped but negative light.
Vec3 applyTone(Vec3 light, const ToneOptions& tone);

/// Brings light within `maxLight` without changing its hue, then encodes it. The result is not yet rounded.
Vec3 storedLevels(const Vec3& toned, float maxLight, const ToneOptions& tone);

/// Linear light is truncated, as the maps that were balanced with other compilers expect; sRGB is rounded.
Rgb8 toBytes(const Vec3& levels, const ToneOptions& tone);

} // namespace q3kiln
