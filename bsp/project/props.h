#pragma once

#include "bsp/project/definitions.h"

namespace q3kiln {

/// Adds a misc_model for each point entity whose class names a model, standing as TrenchBroom shows it. It becomes that
/// entity's model; a lamp's joins the world, and casts no shadow. A player's start, a sun and the editor's own markers
/// get none. Lights must be marked already.
void placeProps(Map& map, const Definitions& definitions, const Project& project, const Assets& assets,
                Diagnostics& diagnostics);

} // namespace q3kiln
