#pragma once

#include "bsp/file/baked_layers.h"
#include "light/solve/direct.h"

namespace q3kiln {

/// The first weight of light that gives every normal one level: the square root of 4 pi.
constexpr float kEvenLight = 3.544908F;

/// For each lane, what the arrivals of all layers give a matte surface there.
Lanes<Harmonics> harmonicsOf(const std::vector<std::vector<Arrival>>& layers);

} // namespace q3kiln
