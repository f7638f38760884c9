#pragma once

#include "q3kiln/bsp/dialect.h"

#include <optional>

namespace q3kiln {

/// What the user says of a project.
struct ProjectChoice {
    std::optional<Dialect> dialect;
    /// If not, a map is for Quake 3 unless something names its dialect.
    bool guess = true;
    bool readFile = true;     ///< whether a project file counts
    bool searchAround = true; ///< whether assets are looked for in the folders above the input
};

} // namespace q3kiln
