#pragma once

#include "bsp/games/surface_parm.h"

#include <array>
#include <span>

namespace q3kiln {

/// The flags of the games that share their numbers.
struct FlagFamily {
    /// Each list wins over the next, and all over commonSurfaceParms().
    std::array<std::span<const SurfaceParm>, 3> surfaceParms;
    /// Those that a bevel takes from the faces that it touches, since a player may stand on it.
    std::uint32_t bevelFlags = 0;
    /// The names for q3map_material, separated by spaces, in the order of their numbers.
    std::string_view materials;
    /// Whether a brush blocks sight unless a surfaceparm says otherwise.
    bool startsOpaque = false;
};

namespace families {

extern const FlagFamily kPlain, kQuake3, kQuakeLive, kTremulous, kWolfenstein, kEnemyTerritory, kEliteForce, kReaction,
    kJedi, kJediAcademy;
/// For when no game is named: the names of Quake 3, Quake Live and Tremulous.
extern const FlagFamily kAny;

} // namespace families

std::span<const SurfaceParm> commonSurfaceParms();

} // namespace q3kiln
