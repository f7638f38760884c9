#pragma once

#include "q3kiln/bsp/assets/assets.h"

namespace q3kiln {

/// What a Quake 2 texture gives to the faces that have no numbers of their own. The bits are Quake 2's.
struct WalFlags {
    std::uint32_t contents = 0;
    std::uint32_t flags = 0;
    float value = 0;
};

/// Those of the WAL with that name, as in "textures/e1u1/floor1", if there is a sound one. Each call reads the file.
std::optional<WalFlags> walFlagsOf(std::string_view name, const Assets& assets);

} // namespace q3kiln
