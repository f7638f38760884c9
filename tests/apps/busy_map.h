#pragma once

#include "tests/support/test_map.h"

namespace q3kiln::test {

/// Adds maps/busy.map, which has work for every shared pass: walls for vis, a sky, a glowing surface, coloured bounce,
/// a patch and a light with a style.
inline void addBusyMap(Game& game) {
    game.addTexture("test/Red", Image(4, 4, {200, 40, 20, 255}));
    game.addShader("test/sky", "surfaceparm sky\nsurfaceparm nolightmap\nq3map_sun 1 0.9 0.8 60 30 60\n"
                               "q3map_skylight 40 3");
    game.addShader("test/lamp", "q3map_surfacelight 2000\nq3map_lightimage textures/test/red");
    std::string brushes = room({.floor = "test/red", .ceiling = "test/sky"});
    for (const double x : {-160, -32, 96})
        brushes += box({x, x == -32 ? -256 : -128, 0}, {x + 16, x == -32 ? 128 : 256, 256});
    brushes += box({160, -32, 0}, {192, 0, 16}, "test/lamp", true);
    std::vector<DVec3> mound;
    for (const double y : {64, 128, 192})
        for (const double x : {128, 176, 224})
            mound.emplace_back(x, y, x == 176 ? 64 : 8);
    game.add("maps/busy.map", world(brushes + patch(3, mound), {{"gridsize", "32 32 32"}}) + playerStart() +
                                  light({-200, 0, 128}) + light({32, 64, 64}, 200, {{"style", "2"}}));
}

} // namespace q3kiln::test
