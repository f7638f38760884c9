#pragma once

#include "q3kiln/bsp/assets/assets.h"

namespace q3kiln::fuzz {

/// A game with no disk behind it: the image textures/fuzz/plain, and `script` as its only shader script.
Assets memoryGame(std::string_view script, Diagnostics& diagnostics);

} // namespace q3kiln::fuzz
