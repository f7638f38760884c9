#pragma once

#include "q3kiln/bsp/level.h"

#include <string_view>

namespace q3kiln::bsp_file {

// RBSP numbers its contents and surface flags unlike Quake 3, whose numbers a Level holds.

/// An RBSP's shader lump is kept under this name in Level::extraLumps, for the bits that Quake 3 has no word for.
constexpr std::string_view kRbspShadersName = "RBSP_SHADERS";

LevelShader fromRbsp(LevelShader shader);

/// The level's shaders with RBSP's flags. Those that were read from an RBSP, and not changed since, get theirs back.
std::vector<LevelShader> rbspShaders(const Level& level);

} // namespace q3kiln::bsp_file
