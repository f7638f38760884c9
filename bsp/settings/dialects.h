#pragma once

#include "q3kiln/bsp/dialect.h"
#include "q3kiln/bsp/entity.h"

#include <span>

namespace q3kiln {

struct DialectFacts {
    Dialect dialect;
    std::string_view name;  ///< in --dialect, the project file and the key _dialect
    std::string_view title; ///< in messages
    double unitsPerMetre;
    /// Its levels are scenes of a game engine: they need not be sealed, and a project has classes of its own.
    bool isEngine;
};

/// In the order of Dialect.
std::span<const DialectFacts> dialects();
const DialectFacts& factsOf(Dialect dialect);
/// Case is ignored.
std::optional<Dialect> dialectNamed(std::string_view name);

// A map that has been translated, and the level made from it, say these in worldspawn, so a BSP is lit again as it was.

/// The key _dialect, or Quake 3 without it.
Dialect dialectOf(const Entity& worldspawn);
/// The key _unitspermetre, or else that of the dialect.
double unitsPerMetreOf(const Entity& worldspawn);

} // namespace q3kiln
