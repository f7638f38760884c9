#pragma once

#include "light/baker/direct/direct.h"
#include "q3kiln/core/harmonics.h"

namespace q3kiln {

/// For each lane, what the arrivals of all styles give a matte surface there.
Lanes<Harmonics> harmonicsOf(const std::vector<std::vector<Arrival>>& styles);

} // namespace q3kiln
