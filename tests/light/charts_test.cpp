#include "tests/light/lit_level.h"

#include "light/baker/charts/footprints.h"
#include "q3kiln/bsp/file/bsp_file.h"

#include <gmock/gmock.h>

#include <map>
#include <random>

namespace q3kiln::test {
namespace {

/// Units for each luxel along x, at a point of the floor.
float luxelSize(const Level& level, const Vec3& point) {
    const auto uv = [&](const Vec3& at) { return surfacesAt(level, at).at(0).vertex.lightmapUv[0]; };
    return 1 / (glm::distance(uv(point + Vec3{1, 0, 0}), uv(point)) * static_cast<float>(level.lightmaps[0].width));
}

TEST(Charts, SampleSizeIsFixedInWorldUnitsAndScaled) {
    Game game;
    game.addShader("test/fine", "q3map_lightmapSampleSize 4");
    const std::string tables = box({100, 100, 0}, {164, 164, 8}, "test/fine", true);
    const std::string map =
        world(room() + tables) + playerStart() + light({0, 0, 128}) +
        entity("func_group", {{"_lightmapscale", "2"}}, box({-164, 100, 0}, {-100, 164, 8}, "test/grey", true));
    const Level level = bake(game, map);
    EXPECT_NEAR(luxelSize(level, {5, 5, 0}), 16, 0.01);
    EXPECT_NEAR(luxelSize(level, {120, 130, 8}), 4, 0.01);
    EXPECT_NEAR(luxelSize(level, {-120, 130, 8}), 32, 0.05);
    LightOptions options = directOnly();
    options.sampleSize = 8;
    EXPECT_NEAR(luxelSize(bake(game, map, options), {5, 5, 0}), 8, 0.01);
}

TEST(Charts, ASurfaceLargerThanAPageIsCutWithoutSeamOrCrack) {
    Game game;
    LightOptions options = directOnly();
    options.sampleSize = 4;
    options.pageSize = 64;
    const Level level = bake(game, world(room()) + playerStart() + light({10, 20, 60}, 60), options);
    for (int x = -250; x < 250; x += 3) {
        const float expected = 7500 * 60 * 59 / std::pow(glm::distance(Vec3(x, 3, 1), Vec3(10, 20, 60)), 3.0F);
        EXPECT_NEAR(lightAt(level, {x, 3, 0}).r, expected > 1 ? expected - 0.5F : 0, 1.1) << x;
    }
    // In a closed surface, each edge is run once in each direction.
    std::map<std::array<float, 6>, int> edges;
    for (const Surface& surface : level.surfaces) {
        EXPECT_LE(surface.vertices.size(), 64U);
        for (std::size_t at = 0; at < surface.indices.size(); ++at) {
            const Vec3& a = surface.vertices[surface.indices[at]].position;
            const Vec3& b = surface.vertices[surface.indices[at % 3 == 2 ? at - 2 : at + 1]].position;
            ++edges[{a.x, a.y, a.z, b.x, b.y, b.z}];
            --edges[{b.x, b.y, b.z, a.x, a.y, a.z}];
        }
    }
    EXPECT_EQ(std::count_if(edges.begin(), edges.end(), [](const auto& edge) { return edge.second != 0; }), 0);
}

TEST(Charts, SmoothEdgesAreStitched) {
    Game game;
    // Two floors with different lattices meet at x = 0.
    const std::string map =
        world(room() + box({-128, -128, 0}, {0, 128, 8}, "test/grey", true)) + playerStart({200, 200, 32}) +
        light({20, 10, 70}, 100) +
        entity("func_group", {{"_lightmapsamplesize", "24"}}, box({0, -128, 0}, {128, 128, 8}, "test/grey", true));
    const auto worstStep = [&](bool stitch) {
        LightOptions options = directOnly();
        options.stitch = stitch;
        const Level level = bake(game, map, options);
        float worst = 0;
        for (int y = -127; y < 128; y += 2)
            worst = std::max(worst, std::abs(lightAt(level, {-0.01F, y, 8}).r - lightAt(level, {0.01F, y, 8}).r));
        return worst;
    };
    EXPECT_GT(worstStep(false), 5);
    EXPECT_LE(worstStep(true), 2);
}

TEST(Charts, EvenLightFillsEveryTexelOfLargePages) {
    Game game;
    LightOptions options = directOnly();
    options.pageSize = 512;
    const Level level = bake(
        game, world(room() + box({0, 0, 0}, {100, 70, 50}), {{"_ambient", "77"}}) + playerStart({-99, 0, 32}), options);
    ASSERT_EQ(level.lightmaps.size(), 1U);
    EXPECT_TRUE(level.lightmaps[0] == Image(512, 512, Rgba8{77, 77, 77, 255}));
}

/// The texels on and below the diagonal of a box, or all of them.
Footprint footprintOf(const IVec2& size, bool triangular) {
    Footprint footprint{{size.x, size.y, 1}};
    for (int y = 0; triangular && y < size.y; ++y)
        for (int x = 0; x < size.x; ++x)
            footprint.texels.at(x, y) = x * size.y <= y * size.x ? 1 : 0;
    return footprint;
}

TEST(Charts, PackedFootprintsNeverOverlap) {
    std::mt19937 random(7);
    std::vector<Footprint> footprints;
    for (int count = 0; count < 1500; ++count) {
        const unsigned most = count % 50 == 0 ? 127 : 14;
        footprints.push_back(footprintOf({2 + random() % most, 2 + random() % most}, count % 3 == 0));
    }
    const std::vector<Placement> placements = packFootprints(footprints, 128);
    std::map<int, BasicImage<int>> pages;
    int area = 0;
    for (std::size_t index = 0; index < footprints.size(); ++index) {
        BasicImage<int>& used = pages.try_emplace(placements[index].page, 128, 128).first->second;
        const BasicImage<std::uint8_t>& texels = footprints[index].texels;
        for (int texel = 0; texel < texels.width * texels.height; ++texel) {
            const IVec2 at = placements[index].at(IVec2{texel % texels.width, texel / texels.width});
            ASSERT_EQ(at, glm::clamp(at, 0, 127));
            ASSERT_LE(used.at(at.x, at.y) += texels.pixels[texel], 1);
            area += texels.pixels[texel];
        }
    }
    EXPECT_GT(area, 0.85 * 128 * 128 * static_cast<double>(pages.size()));
}

TEST(Charts, TwoTrianglesInterlockOnOnePage) {
    const Footprint half = footprintOf({31, 31}, true);
    EXPECT_EQ(packFootprints({half, half}, 32).at(1).page, 0);
}

TEST(Charts, InterlockedChartsNeverReadEachOther) {
    Game game;
    std::string slabs;
    for (int number = 0; number < 24; ++number) {
        const DVec3 at{-240 + 80 * (number % 6), -240 + 120 * (number / 6), 32};
        const DVec3 x = at + DVec3{40 + number, 7, 0};
        const DVec3 y = at + DVec3{number, 110 - 2 * number, 0};
        const DVec3 up{0, 0, 8};
        slabs +=
            entity("func_detail", {{"_ambient", std::to_string(10 * number + 10)}, {"_ss", "4"}},
                   brush({{at, x, y}, {at + up, y + up, x + up}, {at, at + up, x}, {x, x + up, y}, {y, y + up, at}}));
    }
    const Level level = bake(game, world(room()) + slabs + playerStart({0, 0, 128}), directOnly());
    for (const Surface& surface : level.surfaces) {
        for (std::size_t at = 0; at < surface.indices.size(); ++at) {
            const Vec2 from = surface.vertices[surface.indices[at]].lightmapUv[0];
            const Vec2 to = surface.vertices[surface.indices[at % 3 == 2 ? at - 2 : at + 1]].lightmapUv[0];
            for (int step = 0; step < 50; ++step)
                ASSERT_NEAR(bilinear(level.lightmaps[surface.lightmap[0]], glm::mix(from, to, step / 50.0)).r,
                            10 * surface.place.entity, 0.6);
        }
    }
}

TEST(Charts, ALargeFaceFillsWholePagesOrGetsCoarserLuxels) {
    Game game;
    game.addShader("test/plain", "surfaceparm nolightmap");
    const std::string map =
        world(room({{0, 0, 0}, {4096, 4096, 64}, "test/grey", "test/plain", "test/plain"})) + playerStart({99, 99, 32});
    LightOptions options = directOnly();
    options.grid.enabled = false;
    // 257 x 257 luxels: four pieces of 128 x 128, and the strips that are left.
    EXPECT_EQ(bake(game, map, options).lightmaps.size(), 5U);
    options.coarsenLargeFaces = true;
    const Level coarse = bake(game, map, options);
    EXPECT_EQ(coarse.lightmaps.size(), 1U);
    EXPECT_NEAR(luxelSize(coarse, {500, 99, 0}), 33, 0.1); // 4096 / 126, rounded up
}

TEST(VertexLight, WhereAShaderAsksForIt) {
    Game game;
    game.addShader("test/plain", "surfaceparm nolightmap");
    const Level level = bake(game, world(room() + box({-4, -4, 0}, {4, 4, 8}, "test/plain", true)) +
                                       playerStart({99, 0, 32}) + light({0, 0, 209}));
    const SurfacePoint top = surfacesAt(level, {0, 0, 8}).at(0);
    EXPECT_EQ(top.surface->lightmap[0], kNoLightmap);
    EXPECT_NEAR(top.colour.r, 56, 0.1);
    // Lightmapped surfaces have colours too: in a corner, 7500 * 300 * 208 / 417^3.
    EXPECT_NEAR(surfacesAt(level, {256, 256, 0}).at(0).colour.r, 6, 0.1);
}

TEST(VertexLight, WithinTheToleranceOnly) {
    Game game;
    game.addShader("test/staged", "{\nmap $lightmap\n}");
    const std::string map = world(room() + box({-8, -8, 0}, {8, 8, 8}, "test/white", true) +
                                  box({32, -8, 0}, {48, 8, 8}, "test/staged", true)) +
                            playerStart({99, 0, 32}) + light({0, 0, 209});
    LightOptions options = directOnly();
    options.vertexTolerance = 2;
    const Level level = bake(game, map, options);
    EXPECT_EQ(surfacesAt(level, {0, 0, 8}).at(0).surface->lightmap[0], kNoLightmap);
    EXPECT_NEAR(lightAt(level, {0, 0, 8}).r, 56, 1.1);
    EXPECT_GE(surfacesAt(level, {100, 100, 0}).at(0).surface->lightmap[0], 0);
    // The engine would show this shader's lightmap stage as white.
    EXPECT_GE(surfacesAt(level, {40, 0, 8}).at(0).surface->lightmap[0], 0);
    EXPECT_GE(surfacesAt(bake(game, map), {0, 0, 8}).at(0).surface->lightmap[0], 0);
}

TEST(Relighting, AStoredLevelIsEnoughAndDoesNotGrow) {
    Game game;
    const Level first = bake(game, world(room() + box({2, -100, 0}, {10, 100, 99}, "test/grey", true)) +
                                       playerStart({99, 0, 32}) + light({-64, 0, 201}));
    const Level again = bakeLight(decodeBsp(encodeBsp(first), "test.bsp", game.diagnostics), game.assets(),
                                  directOnly(), game.diagnostics)
                            .level;
    EXPECT_NEAR(lightAt(again, {-64, 0, 0}).r, 56, 0.1);
    const auto corners = [](const Level& level) {
        std::size_t count = 0;
        for (const Surface& surface : level.surfaces)
            count += surface.indices.size();
        return count;
    };
    EXPECT_EQ(corners(again), corners(first));
}

TEST(Relighting, ABrushEntityIsLitWhereItStands) {
    Game game;
    const std::string door =
        entity("func_rotating", {}, box({96, -32, 0}, {160, 32, 8}) + box({120, -8, 0}, {136, 8, 16}, "common/origin"));
    EXPECT_NEAR(lightAt(bake(game, world(room()) + playerStart() + light({128, 0, 209}) + door), {128, 0, 8}).r, 56,
                0.1);
}

TEST(Limits, TooManyLuxelsAreRefused) {
    Game game;
    LightOptions options = directOnly();
    options.sampleSize = 1;
    const std::string map = world(room({{-8192, -8192, 0}, {8192, 8192, 256}})) + playerStart();
    EXPECT_THAT([&] { bake(game, map, options); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("raise the sample size")));
}

} // namespace
} // namespace q3kiln::test
