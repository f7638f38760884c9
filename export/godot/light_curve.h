#pragma once

#include "export/scene/scene.h"

namespace q3kiln::godot {

/// Quake multiplies encoded values, and Godot linear ones. Since sRGB is no pure power, no light makes the two agree
/// for every texture. This makes them agree for one.
struct LightCurve {
    float usualTexel = 1; ///< encoded

    /// What Godot must multiply a linear colour by, to show what Quake shows under encoded `light`.
    Vec3 linear(const Vec3& light) const;
};

/// For the mean texel of the lightmapped surfaces, by their area.
LightCurve lightCurveFor(const Scene& scene);

} // namespace q3kiln::godot
