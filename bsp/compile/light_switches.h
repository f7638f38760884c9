#pragma once

#include "q3kiln/bsp/entity.h"
#include "q3kiln/core/diagnostics.h"

namespace q3kiln {

/// Gives lights that a game switches by name the styles from 32 up: one for each name and style, as they come.
class LightSwitches {
public:
    /// False for a light with no targetname. A style of its own moves to switch_style. Throws Error past the last
    /// style.
    bool connect(Entity& light, const Location& where);

private:
    std::vector<std::pair<std::string, int>> known_;
};

} // namespace q3kiln
