#pragma once

#include "light/baker/solve/surface_light.h"
#include "q3kiln/light/light_options.h"

namespace q3kiln {

/// The options without all that would tint, or add to, what a debug bake shows in place of light.
LightOptions withDebugSettings(LightOptions options);

/// Albedo or occlusion in place of light; for the kinds that are painted later, darkness.
Solution debugSolution(DebugLight kind, const Layout& layout, const BakeJob& job);

} // namespace q3kiln
