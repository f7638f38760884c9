#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/core/lights.h"

namespace q3kiln {

/// q3map_skylight as a smooth, white dome with the same total, and the same bias to the zenith, as the rings of equal
/// suns that define it.
DomeShape skyDome(const ShaderSkyLight& directive, float scale);

/// The sky box's cosine-weighted mean around each direction, scaled so that the brightest channel on the dome is 1.
/// Nothing unless all six of its images load.
std::optional<DomeColour> skyBoxColour(const Shader& shader, const ShaderSkyLight& directive, const Assets& assets,
                                       bool srgb);

} // namespace q3kiln
