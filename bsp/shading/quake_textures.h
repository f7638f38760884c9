#pragma once

#include "bsp/shading/stage.h"

namespace q3kiln::shading {

// What Quake's engines make of a texture by its name and its pixels, said as stages.

/// Gives each stage whose image is one of a sequence its frames, and makes the first of them its image.
void addFrames(std::vector<Stage>& stages, const Assets& assets);

/// If the only stage is lit and has fullbright texels, moves those to a stage that is added after the light.
void splitFullbrights(std::vector<Stage>& stages, const Assets& assets);

/// If a sky's only stage has an image twice as wide as it is high, makes two layers of its halves, and says so.
bool splitSky(std::vector<Stage>& stages, const Assets& assets);

} // namespace q3kiln::shading
