#include "tests/light/lit_level.h"

#include "light/survey/texel_survey.h"
#include "q3kiln/bsp/file/bsp_file.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <set>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;

constexpr double kTurn = 2 * std::numbers::pi;
/// Around a tube of 32 sides and radius 32: 2 * 32 * 32 * sin(pi / 32).
constexpr float kGirth = 200.74F;

struct ModelPoint {
    DVec3 position;
    DVec3 normal;
    DVec2 uv{0};
};

/// The OBJ of a grid of quads. `at` is given fractions of each side.
std::string gridModel(int columns, int rows, const std::function<ModelPoint(double, double)>& at) {
    std::string text = "usemtl textures/test/grey\n";
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columns; ++column) {
            const auto [p, n, uv] = at(1.0 * column / columns, 1.0 * row / rows);
            text += fmt::format("v {:.6f} {:.6f} {:.6f}\nvn {:.6f} {:.6f} {:.6f}\nvt {:.6f} {:.6f}\n", p.x, p.z, -p.y,
                                n.x, n.z, -n.y, uv.x, uv.y);
            if (row > 0 && column > 0)
                text += fmt::format("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2} {3}/{3}/{3}\n", -columns - 3, -columns - 2,
                                    -1, -2);
        }
    }
    return text;
}

DVec3 around(double share) {
    return {std::cos(share * kTurn), std::sin(share * kTurn), 0};
}

ModelPoint onTube(double u, double v) {
    return {around(u) * 32.0 + DVec3{0, 0, 64 * v}, around(u)};
}

ModelPoint onBall(double u, double v) {
    const DVec3 normal = around(u) * std::sin(v * kTurn / 2) - DVec3{0, 0, std::cos(v * kTurn / 2)};
    return {normal * 48.0, normal, {u, v}};
}

/// Corners in the world, and in the texels of their page.
struct Mapped {
    std::array<Vec3, 3> world;
    std::array<Vec2, 3> texels;
    int page;

    float luxelsPerUnit(int edge) const {
        return glm::distance(texels[edge], texels[(edge + 1) % 3]) / glm::distance(world[edge], world[(edge + 1) % 3]);
    }
};

std::vector<Mapped> trianglesOf(const Level& level, int entity) {
    std::vector<Mapped> triangles;
    for (const Surface& surface : level.surfaces) {
        for (std::size_t at = 0; surface.place.entity == entity && at < surface.indices.size(); ++at) {
            Mapped& triangle =
                at % 3 == 0 ? triangles.emplace_back(Mapped{.page = surface.lightmap[0]}) : triangles.back();
            triangle.world[at % 3] = surface.vertices[surface.indices[at]].position;
            triangle.texels[at % 3] = surface.vertices[surface.indices[at]].lightmapUv[0] * 128.0F;
        }
    }
    return triangles;
}

/// Of the charts of an entity's surfaces, the boxes in their own units.
std::map<int, Bounds> chartsOf(const Level& level, int entity) {
    std::map<int, Bounds> charts;
    for (const Surface& surface : level.surfaces)
        for (const Vertex& vertex : surface.vertices)
            if (surface.place.entity == entity)
                charts[vertex.unwrapped.chart].add(Vec3(vertex.unwrapped.uv, 0));
    return charts;
}

/// How many points of a fine grid on the pages lie inside more than one triangle.
int overlapsIn(const std::vector<Mapped>& triangles) {
    constexpr float kFine = 4;
    std::set<std::array<int, 3>> taken;
    int overlaps = 0;
    for (const auto& [world, texels, page] : triangles) {
        const IVec2 min = glm::min(texels[0], glm::min(texels[1], texels[2])) * kFine;
        const IVec2 max = glm::max(texels[0], glm::max(texels[1], texels[2])) * kFine;
        for (int y = min.y; y <= max.y; ++y) {
            for (int x = min.x; x <= max.x; ++x) {
                Vec3 sides{0};
                for (int edge = 0; edge < 3; ++edge) {
                    const Vec2 along = texels[(edge + 1) % 3] - texels[edge];
                    const Vec2 to = (Vec2(x, y) + 0.37F) / kFine - texels[edge];
                    sides[edge] = along.x * to.y - along.y * to.x;
                }
                if (largest(sides) < -1e-3F || largest(-sides) < -1e-3F)
                    overlaps += taken.insert({page, x, y}).second ? 0 : 1;
            }
        }
    }
    return overlaps;
}

void expectLuxelSize(const std::vector<Mapped>& triangles, float size, float factor) {
    ASSERT_FALSE(triangles.empty());
    Vec2 range{1e9, 0};
    for (const Mapped& triangle : triangles)
        for (int edge = 0; edge < 3; ++edge)
            range = {std::min(range.x, triangle.luxelsPerUnit(edge)), std::max(range.y, triangle.luxelsPerUnit(edge))};
    EXPECT_GE(range.x * size, 1 / factor);
    EXPECT_LE(range.y * size, factor);
}

class LightmapUvs : public testing::Test {
protected:
    LightmapUvs() {
        game.add("models/tube.obj", gridModel(32, 2, onTube));
        game.add("models/ball.obj", gridModel(24, 12, onBall));
    }

    static std::string model(const std::string& name, const std::string& origin, Keys keys = {}) {
        keys.insert(keys.end(), {{"model", "models/" + name + ".obj"}, {"origin", origin}});
        if (std::ranges::count(keys, "_lightmapUVs", &Keys::value_type::first) == 0)
            keys.emplace_back("_lightmapUVs", "unwrap");
        return entity("misc_model", keys);
    }

    /// The first of `entities` is number 1.
    Baked lit(const std::string& entities, const LightOptions& options = directOnly()) {
        const std::string map = world(room()) + entities + playerStart({200, 200, 32}) + light({150, 0, 96}, 200);
        return bakeLight(game.compile(map).level, game.assets(), options, game.diagnostics);
    }

    Game game;
};

TEST_F(LightmapUvs, ATubeUnrollsIntoOneChartOfItsTrueSize) {
    const Baked baked = lit(model("tube", "0 0 64", {{"_ss", "4"}}));
    const std::map<int, Bounds> charts = chartsOf(baked.level, 1);
    ASSERT_EQ(charts.size(), 1U);
    EXPECT_TRUE(isNear(charts.at(0).size(), {kGirth, 64, 0}, 0.05F));
    expectLuxelSize(trianglesOf(baked.level, 1), 4, 1.005F);
    EXPECT_EQ(overlapsIn(trianglesOf(baked.level, 1)), 0);
    // 52 x 17 luxels, for 50.2 x 16 steps.
    EXPECT_EQ(baked.counts.luxels - lit("").counts.luxels, 52U * 17);
    // Facing the lamp from 117 units: 7500 * 200 / 117^2.
    EXPECT_NEAR(lightAt(baked.level, {32, 0, 96}, {1, 0, 0}).r, 109.6, 2);
    EXPECT_EQ(lightAt(baked.level, {-32, 0, 96}, {-1, 0, 0}).r, 0);
}

TEST_F(LightmapUvs, ABallKeepsWithinTheStretchAndTakesFewerChartsWithMore) {
    std::vector<std::size_t> counts;
    for (const float stretch : {1.05F, 1.25F, 2.0F}) {
        const Level level =
            lit(model("ball", "0 0 96", {{"_ss", "2"}, {"_lightmapStretch", fmt::format("{}", stretch)}})).level;
        expectLuxelSize(trianglesOf(level, 1), 2, stretch + 0.01F);
        EXPECT_EQ(overlapsIn(trianglesOf(level, 1)), 0) << stretch;
        counts.push_back(chartsOf(level, 1).size());
    }
    EXPECT_GT(counts[0], counts[2]);
    EXPECT_LE(counts[1], 4U);
}

TEST_F(LightmapUvs, TheSeamsOfABallAreStitched) {
    const auto worstStep = [&](bool stitch) {
        LightOptions options = directOnly();
        options.stitch = stitch;
        const Level level = lit(model("ball", "0 0 96", {{"_lightmapStretch", "1.05"}, {"_ss", "8"}}), options).level;
        std::map<std::array<float, 3>, float> firstSeen;
        float worst = 0;
        for (const auto& [world, texels, page] : trianglesOf(level, 1)) {
            for (int edge = 0; edge < 3; ++edge) {
                const Vec3 middle = world[edge] + world[(edge + 1) % 3];
                const float red = bilinear(level.lightmaps[page], (texels[edge] + texels[(edge + 1) % 3]) / 256.0F).r;
                worst = std::max(
                    worst, std::abs(firstSeen.try_emplace({middle.x, middle.y, middle.z}, red).first->second - red));
            }
        }
        return worst;
    };
    EXPECT_LE(worstStep(true), 2);
    EXPECT_GT(worstStep(false), 4);
}

TEST_F(LightmapUvs, ASpiralRampDoesNotLieOverItself) {
    game.add("models/ramp.obj", gridModel(2, 64, [](double u, double v) {
                 return ModelPoint{around(2 * v) * (48 + 32 * u) + DVec3{0, 0, 96 * v}, {0, 0, 1}};
             }));
    const Level level = lit(model("ramp", "0 0 32", {{"_ss", "4"}})).level;
    expectLuxelSize(trianglesOf(level, 1), 4, 1.26F);
    EXPECT_EQ(overlapsIn(trianglesOf(level, 1)), 0);
    EXPECT_THAT(chartsOf(level, 1).size(), testing::AllOf(testing::Ge(2U), testing::Le(4U)));
}

TEST_F(LightmapUvs, TheAuthorsRelativeScaleIsKeptOnlyIfAsked) {
    // Two squares of 64 units, whose UVs are 1 and 7 wide. The mean area is that of 5.
    const auto square = [](double x, double width) {
        return gridModel(1, 1, [=](double u, double v) {
            return ModelPoint{{x + 64 * u, 64 * v, 0}, {0, 0, 1}, DVec2{u, v} * width};
        });
    };
    game.add("models/pair.obj", square(0, 1) + square(-100, 7));
    const Level kept = lit(model("pair", "0 0 32", {{"_lightmapUVs", "keep"}, {"_ss", "4"}})).level;
    for (const Mapped& triangle : trianglesOf(kept, 1))
        EXPECT_NEAR(triangle.luxelsPerUnit(0), (triangle.world[0].x < -1 ? 7 : 1) / 5.0 / 4, 1e-3);
    expectLuxelSize(trianglesOf(lit(model("pair", "0 0 32", {{"_ss", "4"}})).level, 1), 4, 1.005F);
}

TEST_F(LightmapUvs, MirroredUvsAreSeparated) {
    game.add("models/halves.obj", gridModel(2, 1, [](double u, double v) {
                 return ModelPoint{{128 * u, 64 * v, 0}, {0, 0, 1}, {std::abs(2 * u - 1), v}};
             }));
    const Level level = lit(model("halves", "-64 0 32", {{"_lightmapUVs", "keep"}})).level;
    EXPECT_EQ(chartsOf(level, 1).size(), 2U);
    EXPECT_EQ(overlapsIn(trianglesOf(level, 1)), 0);
}

TEST_F(LightmapUvs, AChartHasAtLeastTwoByTwoLuxels) {
    game.add("models/chip.obj", gridModel(1, 1, [](double u, double v) { return ModelPoint{{u, v, 0}, {0, 0, 1}}; }));
    const Baked baked = lit(model("chip", "3 5 32"));
    EXPECT_EQ(baked.counts.luxels - lit("").counts.luxels, 4U);
    for (const Mapped& triangle : trianglesOf(baked.level, 1))
        for (const Vec2& texel : triangle.texels)
            EXPECT_TRUE(isNear(Vec3(glm::fract(texel), 0), {0.5, 0.5, 0}, 1e-3F));
}

TEST_F(LightmapUvs, InstancesDifferByScaleAndOffsetAlsoFromAStoredLevel) {
    const Keys fine{{"_ss", "8"}, {"_lightmapStretch", "1.1"}};
    Keys turned = fine;
    turned.insert(turned.end(), {{"angles", "20 50 70"}, {"modelscale", "1.5"}});
    // The third is sunk into the floor.
    const Level first =
        lit(model("ball", "-150 0 96", fine) + model("ball", "0 120 128", turned) + model("ball", "0 -150 -20", fine))
            .level;
    const Level again = bakeLight(decodeBsp(encodeBsp(first), "test.bsp", game.diagnostics), game.assets(),
                                  directOnly(), game.diagnostics)
                            .level;
    ASSERT_GT(chartsOf(first, 1).size(), 1U);
    for (const Level* level : {&first, &again}) {
        std::map<int, std::map<std::tuple<int, float, float>, Vec2>> places;
        for (const Surface& surface : level->surfaces)
            for (const Vertex& vertex : surface.vertices)
                places[surface.place.entity][{vertex.unwrapped.chart, vertex.unwrapped.uv.x, vertex.unwrapped.uv.y}] =
                    vertex.lightmapUv[0] * 128.0F;
        for (const auto& [other, scale] : {std::pair{2, 1.5F}, {3, 1.0F}}) {
            ASSERT_GT(places[other].size(), 50U);
            const auto& [anchor, anchorPlace] = *places[other].begin();
            const Vec2 offset = anchorPlace - places[1].at(anchor) * scale;
            float worst = 0;
            for (const auto& [key, place] : places[other])
                worst = std::max(worst, glm::distance(place, places[1].at(key) * scale + offset));
            EXPECT_LT(worst, 0.01) << other;
            EXPECT_EQ(overlapsIn(trianglesOf(*level, other)), 0);
        }
    }
    EXPECT_EQ(game.messages(), "");
}

TEST_F(LightmapUvs, InstancesTooLargeForAPageKeepTheirLuxelSize) {
    const Level level = lit(model("tube", "0 0 64", {{"_ss", "1"}}) + model("tube", "0 99 64", {{"_ss", "1"}})).level;
    EXPECT_THAT(game.messages(), HasSubstr("2 instances of models"));
    EXPECT_NEAR(trianglesOf(level, 2).at(0).luxelsPerUnit(0), 1, 0.01);
}

TEST_F(LightmapUvs, ADetailBorrowsTheLightOfTheWallBehindIt) {
    const Baked bare = lit("");
    const Baked baked = lit(model("ball", "250 30 110", {{"_lightmapUVs", "borrow"}, {"modelscale", "0.4"}}));
    EXPECT_EQ(baked.counts.luxels, bare.counts.luxels);
    const std::vector<Mapped> triangles = trianglesOf(baked.level, 1);
    ASSERT_GT(triangles.size(), 100U);
    for (const auto& [world, texels, page] : triangles)
        ASSERT_NEAR(bilinear(baked.level.lightmaps.at(page), texels[0] / 128.0F).r,
                    lightAt(bare.level, {256, world[0].y, world[0].z}, {-1, 0, 0}).r, 0.05);
    // 7500 * 200 * 105 / (105^2 + 32^2 + 16^2)^1.5
    EXPECT_NEAR(lightAt(baked.level, {256, 32, 112}, {-1, 0, 0}).r, 115.4, 1);
}

TEST_F(LightmapUvs, ALongBorrowerIsCutWhereTheChartsBehindItEnd) {
    game.add("models/strip.obj",
             gridModel(1, 1, [](double u, double v) { return ModelPoint{{0, 200 - 400 * u, 8 * v}, {-1, 0, 0}}; }));
    LightOptions options = directOnly();
    options.pageSize = 32;
    options.sampleSize = 4;
    const Level level = lit(model("strip", "250 0 100", {{"_lightmapUVs", "borrow"}}), options).level;
    for (float y = -190; y < 200; y += 19)
        EXPECT_NEAR(lightAt(level, {250, y, 104}, {-1, 0, 0}).r, lightAt(level, {256, y, 104}, {-1, 0, 0}).r, 1) << y;
    const TexelSurvey survey = surveyTexels(level);
    EXPECT_EQ(std::ranges::count(survey.surfaces, true, &SurfaceTexels::overlapping), 0);
}

TEST_F(LightmapUvs, AThinPipeIsLitTheSameWhereverItsSeamIs) {
    for (const char* angle : {"0", "90", "180", "270"}) {
        const Level level =
            lit(model("tube", "0 0 64", {{"modelscale_vec", "0.0625 0.0625 1"}, {"angle", angle}})).level;
        // Facing the lamp from 147 units: 7500 * 200 / 147^2.
        EXPECT_NEAR(lightAt(level, {2, 0, 96}, {1, 0, 0}).r, 69.4, 6) << angle;
        EXPECT_EQ(lightAt(level, {-2, 0, 96}, {-1, 0, 0}).r, 0) << angle;
    }
}

TEST_F(LightmapUvs, AnUnevenScaleKeepsTheLuxelSize) {
    const Level level = lit(model("tube", "0 0 32", {{"modelscale_vec", "0.5 0.5 3"}, {"_ss", "4"}})).level;
    expectLuxelSize(trianglesOf(level, 1), 4, 1.01F);
}

TEST_F(LightmapUvs, ATinyInstanceDoesNotSpreadTheOthersOut) {
    const Keys keys{{"_ss", "4"}, {"_lightmapStretch", "1.05"}};
    Keys tiny = keys;
    tiny.emplace_back("modelscale", "0.05");
    const std::string pair = model("ball", "-150 0 96", keys) + model("ball", "0 120 96", keys);
    EXPECT_LT(lit(pair + model("ball", "0 -99 96", tiny)).counts.luxels, lit(pair).counts.luxels * 1.2);
    EXPECT_EQ(game.messages(), "");
}

TEST_F(LightmapUvs, AnInstanceIsCutAtAThinWallLikeALoneModel) {
    game.add("models/plate.obj",
             gridModel(1, 1, [](double u, double v) { return ModelPoint{{96 * u - 48, 96 * v - 48, 0}, {0, 0, 1}}; }));
    const std::string first = model("plate", "0 0 64") + entity("func_detail", {}, box({4, -256, 0}, {8, 256, 256}));
    const float alone = lightAt(lit(first).level, {9, 0, 64}).r;
    EXPECT_GT(alone, 10);
    EXPECT_NEAR(lightAt(lit(first + model("plate", "150 -150 32")).level, {9, 0, 64}).r, alone, 1);
}

TEST_F(LightmapUvs, UvsThatWouldEnlargeAnEdgeHugelyAreNotKept) {
    game.add("models/thin.obj", gridModel(1, 1, [](double u, double v) {
                 return ModelPoint{{64 * u, 64 * v, 0}, {0, 0, 1}, {1000 * u, v * 1e-4}};
             }));
    expectLuxelSize(trianglesOf(lit(model("thin", "0 0 32", {{"_lightmapUVs", "keep"}})).level, 1), 16, 1.005F);
}

TEST_F(LightmapUvs, ABorrowerWithNothingBehindItIsVertexLit) {
    const Level level = lit(model("ball", "0 0 128", {{"_lightmapUVs", "borrow"}, {"modelscale", "0.2"}})).level;
    EXPECT_THAT(game.messages(), HasSubstr("no lightmapped surface within 64 units"));
    EXPECT_EQ(trianglesOf(level, 1).at(0).page, kNoLightmap);
}

TEST_F(LightmapUvs, SmoothBrushworkAndPatchTrianglesUnroll) {
    // A prism of 16 sides, each 2 * 64 * sin(pi / 16) wide.
    std::vector<std::array<DVec3, 3>> faces{{DVec3{0, 0, 64}, {9, 0, 64}, {0, 9, 64}},
                                            {DVec3{0, 0, 128}, {0, 9, 128}, {9, 0, 128}}};
    for (int side = 0; side < 16; ++side)
        faces.push_back({around(side / 16.0) * 64.0, around(side / 16.0) * 64.0 + DVec3{0, 0, 9},
                         around((side + 1) / 16.0) * 64.0});
    std::vector<DVec3> arch;
    for (const double y : {-200, -168, -136})
        arch.insert(arch.end(), {{-64, y, 8}, {-64, y, 72}, {0, y, 72}, {64, y, 72}, {64, y, 8}});
    const Level level =
        lit(entity("func_detail", {{"_lightmapUVs", "unwrap"}, {"_shadeangle", "30"}}, brush(faces)) +
            entity("func_group", {{"_lightmapUVs", "Unwrap"}, {"_patchMeta", "1"}, {"_ss", "8"}}, patch(5, arch)))
            .level;
    std::vector<float> lengths;
    for (const auto& [chart, box] : chartsOf(level, 1))
        lengths.push_back(box.size().x);
    EXPECT_THAT(lengths, testing::AllOf(testing::SizeIs(3), testing::Contains(testing::FloatNear(399.54F, 0.2F))));
    expectLuxelSize(trianglesOf(level, 1), 16, 1.005F);
    expectLuxelSize(trianglesOf(level, 2), 8, 1.005F);
    EXPECT_EQ(overlapsIn(trianglesOf(level, 2)), 0);
}

TEST_F(LightmapUvs, KeysThatCannotBeUsedAreNamed) {
    const Level level = lit(model("tube", "0 0 64", {{"_lightmapUVs", "unwarp"}, {"_lightmapStretch", "0.2"}}) +
                            entity("func_detail", {{"_lightmapUVs", "borrow"}}, box({99, 99, 0}, {128, 128, 8})))
                            .level;
    EXPECT_THAT(game.messages(), HasSubstr("_lightmapUVs is ignored"));
    EXPECT_THAT(game.messages(), HasSubstr("_lightmapStretch is ignored"));
    EXPECT_EQ(trianglesOf(level, 1).at(0).page, kNoLightmap);
    EXPECT_GE(trianglesOf(level, 2).at(0).page, 0);
}

TEST_F(LightmapUvs, AChartsOnlyRunHasTheBakesLayoutInColours) {
    LightOptions options = directOnly();
    options.chartPadding = 1;
    const Baked baked = lit("", options);
    options.debug = DebugLight::Charts;
    const Baked shown = lit(light({0, 0, 64}, 100, {{"_shadowmap", "1"}}), options);
    EXPECT_EQ(shown.counts.rays, 0U);
    EXPECT_EQ(shown.counts.charts, 6U);
    // With their padding, the floor and the ceiling are 35 x 35, and the walls 35 x 19.
    EXPECT_EQ(shown.counts.coveredTexels, 2U * 35 * 35 + 4 * 35 * 19);
    ASSERT_EQ(shown.level.lightmaps.size(), 1U);
    std::set<std::array<int, 3>> colours;
    for (const Rgba8& texel : shown.level.lightmaps[0].pixels)
        colours.insert({texel.r, texel.g, texel.b});
    EXPECT_EQ(colours.size(), 2U * 6 + 1);
    EXPECT_NE(lightAt(shown.level, {0, 0, 0}), lightAt(shown.level, {16, 0, 0}));
    EXPECT_EQ(lightAt(shown.level, {0, 0, 0}), lightAt(shown.level, {16, 16, 0}));
    EXPECT_EQ(surfacesAt(shown.level, {5, 7, 0}).at(0).vertex.lightmapUv[0],
              surfacesAt(baked.level, {5, 7, 0}).at(0).vertex.lightmapUv[0]);
}

} // namespace
} // namespace q3kiln::test
