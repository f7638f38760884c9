#pragma once

#include "bsp/project/project.h"

namespace q3kiln {

/// Whether translateMap changes more of the project's maps than a key or two of worldspawn.
bool needsTranslation(const Project& project);

/// Says in the compiler's own terms what the map means in its dialect, and names that in worldspawn. `fgdFile`
/// is told which FGD was read, if any.
Map translateMap(Map map, const Project& project, const Assets& assets, Diagnostics& diagnostics,
                 std::filesystem::path* fgdFile = nullptr);

} // namespace q3kiln
