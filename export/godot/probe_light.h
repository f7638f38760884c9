#pragma once

#include "export/godot/light_curve.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/core/harmonics.h"
#include "q3kiln/export/options.h"

namespace q3kiln::godot {

/// A point of the lightgrid as the nine colours of one of Godot's probes. Nothing if it lies in a wall.
std::optional<Harmonics> probeOf(const GridPoint& point, const ExportOptions& options, const LightCurve& curve);

} // namespace q3kiln::godot
