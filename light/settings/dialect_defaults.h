#pragma once

#include "q3kiln/bsp/dialect.h"
#include "q3kiln/light/light_options.h"

namespace q3kiln {

/// `options` with what the dialect's own compiler does unasked. Flags come after this, and worldspawn's keys last.
LightOptions withDialectDefaults(LightOptions options, Dialect dialect);

} // namespace q3kiln
