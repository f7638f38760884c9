#include "tests/light/lit_level.h"

namespace q3kiln::test {
namespace {

/// The least light on the floor just before a wall, under which some of the floor's luxels lie.
float lightAtFootOfWall(bool ofEntities) {
    Game game;
    const auto add = [&](const std::string& brush) {
        return entity(ofEntities ? "wall" : "func_detail", {{"_castShadows", "1"}}, brush);
    };
    std::string text = world("", {{"_dialect", "godot"}}) + add(box({-256, -256, -16}, {256, 256, 0}));
    // Enough of them to crowd a cell.
    for (int y = -256; y < 256; y += 16)
        text += add(box({6, y, 0}, {70, y + 16, 64}));
    text += entity("light", {{"origin", "-64 0 64"}, {"_lightkind", "point"}, {"energy", "3"}, {"range", "20"}});
    return floorRange(bake(game, text), {4, -40}, {5.5F, 40}, 1).x;
}

TEST(EntitySolids, BuryNoLuxelsInTheDark) {
    const float inWorld = lightAtFootOfWall(false);
    EXPECT_GT(inWorld, 20);
    EXPECT_NEAR(lightAtFootOfWall(true), inWorld, 2);
}

} // namespace
} // namespace q3kiln::test
