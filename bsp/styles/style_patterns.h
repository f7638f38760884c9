#pragma once

#include "bsp/level/light_styles.h"
#include "q3kiln/bsp/assets/assets.h"

namespace q3kiln {

/// How bright the light of one style is as time goes by: 1 is as it was baked.
struct StylePattern {
    int style = 0;
    std::vector<std::string> names; ///< the targetnames of its lights
    std::vector<float> levels{1};   ///< taken in turn, over and over
    float levelsPerSecond = 10;
    bool smooth = false; ///< whether each level fades into the next
    bool startsOn = true;
};

/// One for each style but the steady one that a lightmap of the level has, in the order of their numbers.
std::vector<StylePattern> stylePatterns(const Level& level, const Assets& assets);

StyleLevels styleLevelsAt(const std::vector<StylePattern>& patterns, float time);

} // namespace q3kiln
