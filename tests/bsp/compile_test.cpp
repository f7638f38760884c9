#include "bsp/level/level_queries.h"
#include "core/parallel.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "tests/support/random_brush.h"
#include "tests/support/test_map.h"

#include <glm/gtc/matrix_transform.hpp>
#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <random>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const DVec3 kX{1, 0, 0};
const DVec3 kY{0, 1, 0};
const DVec3 kZ{0, 0, 1};

/// An upright prism over a counter-clockwise outline.
std::string prism(const std::vector<DVec2>& outline, double bottom, double top,
                  const std::string& texture = "test/white", bool detail = false) {
    const DVec3 low{0, 0, bottom};
    const DVec3 high{0, 0, top};
    std::vector<std::array<DVec3, 3>> faces{{low, low + kX, low + kY}, {high, high + kY, high + kX}};
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const DVec3 corner{outline[i], bottom};
        faces.push_back({corner, corner + kZ, DVec3(outline[(i + 1) % outline.size()], bottom)});
    }
    return brush(faces, texture, detail);
}

std::string roomWith(const std::string& brushes, const Keys& keys = {}) {
    return world(room() + brushes, keys) + playerStart({-200, -200, 32});
}

std::vector<Surface> surfacesWith(const Level& level, const std::string& texture) {
    std::vector<Surface> found;
    for (const Surface& surface : level.surfaces)
        if (level.shaders[surface.shader].name == "textures/" + texture)
            found.push_back(surface);
    return found;
}

double areaOf(const std::vector<Surface>& surfaces) {
    double area = 0;
    for (const Surface& surface : surfaces) {
        const auto at = [&](std::size_t i) { return DVec3(surface.vertices[surface.indices[i]].position); };
        for (std::size_t i = 0; i < surface.indices.size(); i += 3)
            area += glm::dot(windingAreaVector({at(i), at(i + 1), at(i + 2)}),
                             DVec3(surface.vertices[surface.indices[i]].normal));
    }
    return area;
}

bool hasCorner(const Level& level, const Vec3& position) {
    for (const Surface& surface : level.surfaces)
        for (const Vertex& vertex : surface.vertices)
            if (glm::distance(vertex.position, position) < 1e-3F)
                return true;
    return false;
}

/// In a closed mesh with no T-junction, each edge is run along once each way.
int unmatchedEdges(const Level& level) {
    std::map<std::array<float, 6>, int> balance;
    for (const Surface& surface : level.surfaces) {
        for (std::size_t i = 0; i < surface.indices.size(); ++i) {
            const Vec3 a = surface.vertices[surface.indices[i]].position;
            const Vec3 b = surface.vertices[surface.indices[i % 3 == 2 ? i - 2 : i + 1]].position;
            ++balance[{a.x, a.y, a.z, b.x, b.y, b.z}];
            --balance[{b.x, b.y, b.z, a.x, a.y, a.z}];
        }
    }
    return static_cast<int>(std::count_if(balance.begin(), balance.end(), [](const auto& e) { return e.second != 0; }));
}

const Leaf& leafOf(const Level& level, const Vec3& point) {
    return level.leaves[leafAt(level, point)];
}

/// A wall across the room at x = 0, with a doorway from y = -32 to 32 and 128 high.
std::string wallWithDoorway() {
    return box({-8, -256, 0}, {8, -32, 256}) + box({-8, 32, 0}, {8, 256, 256}) + box({-8, -32, 128}, {8, 32, 256});
}

class Compile : public testing::Test {
protected:
    Level level(const std::string& map, const CompileOptions& options = {}) { return game.compile(map, options).level; }

    std::string errorOf(const std::string& map) {
        try {
            game.compile(map);
        } catch (const Error& error) {
            return error.what();
        }
        return "";
    }

    Game game;
};

TEST_F(Compile, RoomKeepsOnlyItsInside) {
    const Level room = level(roomWith(""));
    EXPECT_EQ(game.messages(), "");
    EXPECT_TRUE(room.source->sealed);
    EXPECT_EQ(room.surfaces.size(), 6U);
    EXPECT_DOUBLE_EQ(areaOf(room.surfaces), 2 * 512 * 512 + 4 * 512 * 256);
    EXPECT_EQ(unmatchedEdges(room), 0);
    EXPECT_GE(leafOf(room, {9, 9, 9}).cluster, 0);
    EXPECT_EQ(leafOf(room, {9, 9, 9}).area, 0);
    EXPECT_EQ(leafOf(room, {9, 9, -8}).cluster, -1);
    EXPECT_EQ(leafOf(room, {9, 9, 900}).cluster, -1);
    EXPECT_EQ(contentsAt(room, {9, 9, -8}), contents::kSolid);
    EXPECT_EQ(room.models[0].bounds, (Bounds{{-272, -272, -16}, {272, 272, 272}}));
    EXPECT_EQ(decodeBsp(encodeBsp(room), "room.bsp", game.diagnostics).surfaces, room.surfaces);
}

TEST_F(Compile, TextureCoordinatesFollowTheProjection) {
    for (const Surface& surface : level(roomWith("")).surfaces) {
        if (surface.normal.z != 1)
            continue;
        for (const Vertex& vertex : surface.vertices)
            EXPECT_EQ(vertex.st, Vec2(vertex.position.x, -vertex.position.y) / 64.0F);
    }
}

TEST_F(Compile, AnEmptyWorldIsAnError) {
    EXPECT_THAT(errorOf(world("") + playerStart()), HasSubstr("world is empty"));
}

TEST_F(Compile, TooManyBrushEntitiesIsAWarningWithItsPlace) {
    std::string doors;
    for (int i = 0; i < 254; ++i)
        doors += entity("func_door", {}, box({0, 0, 0}, {8, 8, 8}));
    EXPECT_EQ(level(roomWith("") + doors).models.size(), 255U);
    EXPECT_THAT(game.messages(), HasSubstr("entity 255: the engine takes at most 253"));
}

TEST_F(Compile, AMissingTextureIsNamed) {
    level(roomWith(box({0, 0, 0}, {8, 8, 8}, "test/absent")));
    EXPECT_THAT(game.messages(), HasSubstr("textures/test/absent"));
}

TEST_F(Compile, AMissingLightImageOrSkyBoxIsNamed) {
    game.addShader("test/typos", "q3map_lightImage textures/test/glwo.tga\nskyparms env/nigth - -");
    level(roomWith(box({0, 0, 0}, {8, 8, 8}, "test/typos")));
    EXPECT_THAT(game.messages(), testing::AllOf(HasSubstr("test/glwo"), HasSubstr("env/nigth_up")));
}

TEST_F(Compile, AKeyThatIsNotItsNumbersIsNamed) {
    const std::string fine = entity("info_null", {{"origin", " 0 +8 1e1 "}, {"_color", "1 1 1 1"}, {"message", "2OO"}});
    level(roomWith("") + fine);
    EXPECT_EQ(game.messages(), "");
    level(
        roomWith("") +
        entity("light",
               {{"origin", "0 0 64"}, {"light", "2OO"}, {"_Color", "#ff8800"}, {"angles", "0 90"}, {"_sun", "true"}}) +
        std::string(64, '\0'));
    for (const char* fault : {R"("2OO", and is read only as far)", R"("#ff8800", and is ignored; write three)",
                              R"("0 90", and is ignored)", R"("true", and is ignored; write a number)", "zero bytes"})
        EXPECT_THAT(game.messages(), HasSubstr(fault));
}

TEST_F(Compile, AGapOfAnEighthLeaksAndTheMapStillCompiles) {
    const auto withGap = [&](double gap) {
        const std::string rest = room({.floor = "common/nodraw"});
        return game.compile(
            world(rest + box({-272, -272, -16}, {100, 272, 0}) + box({100 + gap, -272, -16}, {272, 272, 0})) +
            playerStart());
    };
    EXPECT_TRUE(withGap(0.01).level.source->sealed);
    const Compiled leaky = withGap(0.125);
    EXPECT_FALSE(leaky.level.source->sealed);
    EXPECT_THAT(game.messages(), HasSubstr("entity 1: LEAK: the info_player_deathmatch at (0 0 32)"));
    EXPECT_THAT(game.messages(), HasSubstr("by way of (100.06"));
    ASSERT_GE(leaky.leakPath.size(), 3U);
    EXPECT_EQ(leaky.leakPath.back(), DVec3(0, 0, 32));
    EXPECT_GE(leafOf(leaky.level, {0, 0, 900}).cluster, 0);
    EXPECT_TRUE(hasCorner(leaky.level, {272, 272, 272}));
}

TEST_F(Compile, ACrackBetweenOffGridBrushesIsNamedAndCountsAsClosed) {
    const auto withGap = [&](double gap) {
        return level(world(room({.floor = "common/nodraw"}) + box({-272, -272, -16}, {100.03, 272, 0}) +
                           box({100.03 + gap, -272, -16}, {272, 272, 0})) +
                     playerStart());
    };
    const Level cracked = withGap(0.16);
    EXPECT_TRUE(cracked.source->sealed);
    EXPECT_LT(leafOf(cracked, {0, 0, 900}).cluster, 0);
    EXPECT_THAT(game.messages(), HasSubstr("a crack 0.16 units wide at (100.11"));
    EXPECT_THAT(game.messages(), Not(HasSubstr("LEAK")));
    EXPECT_FALSE(withGap(0.66).source->sealed);
}

/// A box that is turned off the grid. Each point of its faces is first moved by `error()`.
std::string turnedBox(const DVec3& low, const DVec3& high, const std::string& texture,
                      const std::function<DVec3()>& error) {
    const glm::dmat3 turn(glm::rotate(glm::dmat4(1), 0.12, glm::normalize(DVec3{1, 1, 0.7})));
    std::vector<std::array<DVec3, 3>> faces;
    for (const auto& [along, across] : {std::pair{kX, kY}, {kY, kZ}, {kZ, kX}}) {
        faces.push_back({low, low + 64.0 * along, low + 64.0 * across});
        faces.push_back({high, high + 64.0 * across, high + 64.0 * along});
    }
    for (auto& face : faces)
        for (DVec3& point : face)
            point = turn * (point + error());
    return brush(faces, texture);
}

std::string turnedWalls(const std::function<DVec3()>& error) {
    std::string walls;
    for (const DVec3& corner : {DVec3{-144, -128, 0}, {128, -128, 0}, {-128, -144, 0}, {-128, 128, 0}})
        walls += turnedBox(corner, corner + (corner.y == -128 ? DVec3{16, 256, 128} : DVec3{256, 16, 128}),
                           "test/white", error);
    return walls;
}

TEST_F(Compile, ASliverUnderAWallDoesNotLeak) {
    const auto exact = [] { return DVec3{0}; };
    for (const double gap : {0.03, 0.08, 0.3}) {
        const Level sealed =
            level(world(turnedWalls(exact) + turnedBox({-144, -144, 128}, {144, 144, 144}, "test/white", exact) +
                        turnedBox({-272, -272, -16}, {272, 272, -gap}, "test/grey", exact)) +
                  playerStart({0, 0, 64}));
        EXPECT_TRUE(sealed.source->sealed) << gap;
        EXPECT_GE(areaOf(surfacesWith(sealed, "test/grey")), 256 * 256 - 1) << gap;
        EXPECT_GE(areaOf(surfacesWith(sealed, "test/white")), 256 * 256 + 4 * 256 * 128 - 1) << gap;
    }
}

TEST_F(Compile, ASliverBetweenAFaceOnTheGridAndOneOffItDoesNotLeak) {
    // The wide lid is cut first, so the sliver under it runs from the room to the void.
    const std::string lid = box({-900, -900, 256.05}, {900, 900, 272});
    EXPECT_TRUE(level(world(room({.ceiling = "common/nodraw"}) + lid) + playerStart()).source->sealed);
}

TEST_F(Compile, FacesThatAreNearlyInEachOthersPlanesAreDrawnWhole) {
    for (unsigned seed = 0; seed < 60; ++seed) {
        std::mt19937 random(seed);
        const auto error = [&] { return 0.015 * randomVector(random); };
        // The boxes touch only along their edges, so none hides a face of another.
        const std::string walls = turnedWalls(error);
        const Level open = level(world(walls + turnedBox({-128, -128, -16}, {128, 128, 0}, "test/white", error)));
        EXPECT_NEAR(areaOf(open.surfaces), 458'752, 450) << seed;
    }
}

TEST_F(Compile, ABrushFarAwayIsToldTheBoundOfTheWorld) {
    level(roomWith(box({1e6, 1e6, 0}, {1e6 + 64, 1e6 + 64, 64})));
    EXPECT_THAT(game.messages(), HasSubstr("past 65536 units"));
    EXPECT_THAT(game.messages(), Not(HasSubstr("no volume")));
}

TEST_F(Compile, AWorldOfDetailAloneIsDrawn) {
    const Level loose = level(world(box({0, 0, 0}, {64, 64, 64}, "test/grey", true)));
    EXPECT_THAT(game.messages(), HasSubstr("no entity stands in open space"));
    EXPECT_EQ(loose.nodes.size(), 1U);
    EXPECT_DOUBLE_EQ(areaOf(loose.surfaces), 6 * 64 * 64);
}

TEST_F(Compile, AThinRodIsSolidAcrossSplits) {
    for (const bool detail : {false, true}) {
        const Level rod = level(roomWith(box({-200, -0.0625, 64}, {200, 0.125, 64.1875}, "test/white", detail)));
        for (int x = -199; x < 200; x += 9)
            for (const float y : {-0.03F, 0.1F})
                EXPECT_EQ(contentsAt(rod, {x, y, 64.1F}), contents::kSolid);
        EXPECT_NEAR(areaOf(surfacesWith(rod, "test/white")), 4 * 400 * 0.1875, 0.1);
    }
}

TEST_F(Compile, ALadderHasNoCracks) {
    std::string ladder = box({0, 0, 8}, {8, 8, 240}, "test/white", true);
    for (int i = 0; i < 100; ++i)
        ladder += box({8, 0, 10 + 2 * i}, {40, 8, 11 + 2 * i}, "test/white", true);
    const Level repaired = level(roomWith(ladder));
    EXPECT_EQ(game.messages(), "");
    for (const Surface& surface : repaired.surfaces)
        EXPECT_LE(surface.vertices.size(), 64U);
    // Only the outlines of the rungs' hidden ends are open.
    EXPECT_EQ(unmatchedEdges(repaired), 100 * 4 * 2);
    for (const Surface& surface : repaired.surfaces) {
        for (std::size_t i = 0; i < surface.indices.size(); ++i) {
            const Vec3 a = surface.vertices[surface.indices[i]].position;
            const Vec3 b = surface.vertices[surface.indices[i % 3 == 2 ? i - 2 : i + 1]].position;
            if (a.x == 8 && b.x == 8 && a.y == b.y && (a.y == 0 || a.y == 8) && a.z + b.z < 400) {
                EXPECT_LE(glm::abs(a.z - b.z), 2);
            }
        }
    }
}

TEST_F(Compile, TJunctionsAreRepairedUnlessAskedNotTo) {
    const std::string map = roomWith(wallWithDoorway());
    const std::string split = world(room({.floor = "common/nodraw"}) + box({-256, -256, -16}, {100, 256, 0}) +
                                    box({100, -256, -16}, {256, 256, 0})) +
                              playerStart();
    EXPECT_EQ(unmatchedEdges(level(split)), 0);
    EXPECT_GT(unmatchedEdges(level(split, {.repairTJunctions = false})), 0);
    EXPECT_LT(level(map).surfaces.size(), level(map, {.mergeSurfaces = false}).surfaces.size());
}

TEST_F(Compile, SliversKeepTheirCorners) {
    for (const double far : {0.0, 16000.0}) {
        for (const double width : {1.0, 0.0625}) {
            const DVec3 shift{far, far, 0};
            const std::string sliver = prism({{far, far}, {far + 200, far}, {far, far + width}}, 16, 240);
            const Level made = level(world(room({shift + DVec3(-256, -256, 0), shift + 256.0}) + sliver) +
                                     playerStart(shift + DVec3(-99, -99, 32)));
            EXPECT_TRUE(hasCorner(made, {far + 200, far, 240}));
            EXPECT_TRUE(hasCorner(made, {far, far + width, 16}));
            EXPECT_NEAR(areaOf(surfacesWith(made, "test/white")), 224 * (400 + width) + 200 * width, 1);
            EXPECT_EQ(unmatchedEdges(made), 0);
        }
    }
}

TEST_F(Compile, AWedgeWithABluntTipHasNoHole) {
    const Level made = level(roomWith(prism({{0, 0}, {200, 15.97}, {200, 16.03}, {0, 32}}, 16, 240)));
    EXPECT_TRUE(hasCorner(made, {200, 15.97, 240}) && hasCorner(made, {200, 16.03, 16}));
    EXPECT_EQ(unmatchedEdges(made), 0);
}

TEST_F(Compile, NearlyEqualPlanesStayApart) {
    const std::string tilted = prism({{16000, 16000}, {16286, 16001}, {16286, 16100}, {16000, 16100}}, 0, 64);
    const Level made = level(world(tilted + box({0, 0, 0}, {8, 8, 8}) + box({20, 0, 0}, {28, 8, 8.008})));
    EXPECT_TRUE(hasCorner(made, {16000, 16000, 64}));
    EXPECT_TRUE(hasCorner(made, {16286, 16001, 64}));
    EXPECT_TRUE(hasCorner(made, {8, 8, 8}));
    EXPECT_TRUE(hasCorner(made, {28, 8, 8.008}));
    EXPECT_EQ(contentsAt(made, {4, 4, 8.004}), 0U);
    EXPECT_EQ(contentsAt(made, {24, 4, 8.004}), contents::kSolid);
}

TEST_F(Compile, FaultyBrushesAreNamedAndHarmNothing) {
    std::string twice = box({0, 0, 64}, {32, 32, 96}, "test/white");
    twice.insert(2, twice.substr(2, twice.find('\n', 2) - 1));
    const std::string flat = box({100, 100, 50}, {100.5, 100.5, 50});
    const std::string open =
        brush({{DVec3{0}, kY, kZ}, {DVec3{0}, kZ, kX}, {DVec3{0}, kX, kY}, {kZ, kY + kZ, kX + kZ}});
    const Level made = level(roomWith(twice + flat + open));
    EXPECT_THAT(game.messages(), HasSubstr("brush 6: the face on line"));
    EXPECT_THAT(game.messages(), HasSubstr("brush 7: the brush has no volume"));
    EXPECT_THAT(game.messages(), HasSubstr("brush 8: the brush is open"));
    EXPECT_DOUBLE_EQ(areaOf(surfacesWith(made, "test/white")), 6 * 32 * 32);
    EXPECT_EQ(surfacesWith(made, "test/grey"), surfacesWith(level(roomWith("")), "test/grey"));
}

TEST_F(Compile, CoveredFacesGoButOneOfTwoTwinsStays) {
    const std::string crate = box({0, 0, 0}, {32, 32, 32}, "test/white", true);
    const Level made = level(roomWith(crate + crate + box({32, 0, 0}, {64, 32, 32}, "test/white", true)));
    EXPECT_DOUBLE_EQ(areaOf(surfacesWith(made, "test/white")), 8 * 32 * 32);
}

TEST_F(Compile, SlantedBrushesGetBevelsThatFeelLikeTheirFaces) {
    game.addShader("test/white", "surfaceparm slick");
    const DVec3 a{0, 0, 64}, b{64, 16, 80}, c{16, 64, 96}, d{24, 24, 160};
    const Level made = level(roomWith(brush({{a, b, c}, {a, d, b}, {b, d, c}, {c, d, a}}, "test/white", true)));
    const Brush& wedge = made.brushes.back();
    ASSERT_GT(wedge.sides.size(), 10U);
    EXPECT_EQ(made.planes[wedge.sides[0].plane], (Plane{{-1, 0, 0}, 0}));
    EXPECT_EQ(made.planes[wedge.sides[5].plane], (Plane{{0, 0, 1}, 160}));
    for (const BrushSide& side : wedge.sides) {
        const Plane& plane = made.planes[side.plane];
        EXPECT_NEAR(std::max({plane.distanceTo(a), plane.distanceTo(b), plane.distanceTo(c), plane.distanceTo(d)}), 0,
                    1e-3);
        EXPECT_EQ(made.shaders[side.shader].surfaceFlags, surface_flags::kSlick);
    }
}

TEST_F(Compile, AnOriginBrushMovesItsModelToItsEntity) {
    const Level made = level(roomWith("") + entity("func_rotating", {},
                                                   box({32, 32, 32}, {96, 64, 48}, "test/white") +
                                                       box({32, 32, 32}, {48, 48, 48}, "common/origin")));
    ASSERT_EQ(made.models.size(), 2U);
    EXPECT_EQ(made.entities[2].text({"model"}), "*1");
    EXPECT_EQ(made.entities[2].origin(), DVec3(40));
    EXPECT_EQ(made.models[1].bounds, (Bounds{Vec3(-8), {56, 24, 8}}));
    EXPECT_EQ(made.models[1].brushCount, 1);
    EXPECT_EQ(made.planes[made.brushes.back().sides[1].plane], (Plane{{1, 0, 0}, 56}));
    EXPECT_TRUE(hasCorner(made, {56, 24, 8}));
    EXPECT_EQ(made.surfaces.back().bake.castShadows, 0);
    EXPECT_EQ(made.surfaces.back().place.entity, 2);
    EXPECT_EQ(contentsAt(made, {60, 40, 40}), 0U);
}

TEST_F(Compile, WorldKeysReachEditorLayersAndGroups) {
    const auto crate = [](double x) { return box({x, 0, 64}, {x + 8, 8, 72}, "test/white"); };
    const Level made = level(
        roomWith("", {{"_lightmapscale", "0.5"}}) +
        entity("func_group", {{"_tb_type", "_tb_layer"}, {"_tb_name", "L"}, {"_tb_id", "1"}, {"_ss", "4"}}, crate(0)) +
        entity("func_group", {{"_tb_type", "_tb_group"}, {"_tb_name", "G"}, {"_tb_id", "2"}, {"_tb_layer", "1"}},
               crate(8)) +
        entity("func_detail", {{"_lightmapscale", "2"}}, crate(32)));
    EXPECT_EQ(made.models.size(), 1U);
    EXPECT_EQ(made.entities.size(), 2U);
    std::map<int, BakeSettings> byGroup;
    for (const Surface& surface : surfacesWith(made, "test/white"))
        byGroup[surface.place.group] = surface.bake;
    EXPECT_EQ(byGroup[0], (BakeSettings{.sampleSize = 4, .sampleScale = 0.5}));
    EXPECT_EQ(byGroup[1], byGroup[0]);
    EXPECT_EQ(byGroup[-1], (BakeSettings{.sampleScale = 2}));
    EXPECT_EQ(leafOf(made, {4, 4, 68}).cluster, -1);
    EXPECT_GE(leafOf(made, {36, 4, 68}).cluster, 0);
}

TEST_F(Compile, EditorStateLeavesNoTrace) {
    const std::string omitted =
        entity("func_group", {{"_tb_type", "_tb_layer"}, {"_tb_id", "1"}, {"_tb_layer_omit_from_export", "1"}}) +
        entity("func_group", {{"_tb_type", "_tb_group"}, {"_tb_id", "2"}, {"_tb_layer", "1"}},
               box({0, 0, 0}, {8, 8, 8})) +
        entity("func_door", {{"_tb_group", "2"}}, box({0, 0, 0}, {8, 8, 8})) +
        light({0, 0, 99}, 300, {{"_tb_layer", "1"}});
    EXPECT_EQ(encodeBsp(level(roomWith("") + omitted)), encodeBsp(level(roomWith(""))));

    const std::string bytes =
        encodeBsp(level(roomWith("", {{"_tb_textures", std::string(5000, 'a')}, {"message", R"(a \"b\" c)"}})));
    EXPECT_THAT(bytes, Not(HasSubstr("_tb_")));
    EXPECT_THAT(bytes, HasSubstr("\"message\" \"a 'b' c\"\n"));
    EXPECT_EQ(decodeBsp(bytes, "room.bsp", game.diagnostics).entities[0].pairs.size(), 2U);
}

TEST_F(Compile, LightsLeaveTheEntitiesUnlessKept) {
    const std::string map = roomWith("") + light({0, 0, 192});
    const Level made = level(map);
    EXPECT_EQ(made.entities.size(), 2U);
    ASSERT_EQ(made.source->lights.size(), 1U);
    EXPECT_EQ(made.source->lights[0].place.entity, 2);
    EXPECT_EQ(level(map, {.keepLights = true}).source->entityPlaces.size(), 3U);
}

TEST_F(Compile, AnAreaPortalDividesTwoAreas) {
    const Level made = level(roomWith(wallWithDoorway() + box({-2, -32, 0}, {2, 32, 128}, "common/areaportal")));
    EXPECT_EQ(game.messages().find("area portal"), std::string::npos);
    EXPECT_EQ(leafOf(made, {-99, 9, 9}).area + leafOf(made, {99, 9, 9}).area, 1);
    level(roomWith(box({-2, -32, 0}, {2, 32, 128}, "common/areaportal")));
    EXPECT_THAT(game.messages(), HasSubstr("brush 6: the area portal has the same area on both sides"));
}

TEST_F(Compile, PortalsJoinTheClustersOnTheirTwoSides) {
    const Compiled made =
        game.compile(roomWith(wallWithDoorway() + box({100, -256, 0}, {108, 256, 256}, "common/hint")));
    double hintArea = 0;
    for (const Portal& portal : made.portals.portals) {
        const DVec3 centre = windingCentre(portal.winding);
        EXPECT_GT(glm::dot(windingAreaVector(portal.winding), portal.plane.normal), 0);
        EXPECT_EQ(leafOf(made.level, centre + portal.plane.normal).cluster, portal.front);
        EXPECT_EQ(leafOf(made.level, centre - portal.plane.normal).cluster, portal.back);
        hintArea += portal.hint ? windingArea(portal.winding) : 0;
    }
    EXPECT_DOUBLE_EQ(hintArea, 2 * 512 * 256);
}

TEST_F(Compile, BlockSizeAndAntiportalsShapeThePortalGraph) {
    EXPECT_EQ(game.compile(roomWith("", {{"_blocksize", "0"}})).portals.clusters, 1);
    EXPECT_EQ(game.compile(roomWith("", {{"_blocksize", "128 0 0"}})).portals.portals.size(), 3U);
    const PortalGraph blocked =
        game.compile(roomWith(box({0, -256, 0}, {8, 256, 256}, "common/antiportal"), {{"_blocksize", "0"}})).portals;
    EXPECT_EQ(blocked.clusters, 3);
    EXPECT_TRUE(blocked.portals.empty());
}

TEST_F(Compile, FogCutsTheFacesThatItReaches) {
    game.addShader("test/white", "surfaceparm fog\nsurfaceparm nonsolid\nsurfaceparm trans\nfogparms ( 1 1 1 ) 256");
    const Level made = level(roomWith(box({-256, -256, 0}, {256, 256, 64}, "test/white")));
    EXPECT_THAT(made.fogs, testing::ElementsAre(Fog{"textures/test/white", 6, 5}));
    std::vector<Surface> walls = surfacesWith(made, "test/grey");
    std::erase_if(walls, [](const Surface& surface) { return surface.fog != 0; });
    EXPECT_DOUBLE_EQ(areaOf(walls), 512 * 512 + 4 * 512 * 64);
    EXPECT_DOUBLE_EQ(areaOf(surfacesWith(made, "test/white")), 2 * 512 * 512);
}

TEST_F(Compile, TouchingPatchesShareOneBox) {
    const auto arch = [](double y) {
        std::vector<DVec3> points;
        points.reserve(9);
        for (int i = 0; i < 9; ++i)
            points.emplace_back(32 * (i % 3), y + 32 * (i / 3 % 3), i % 3 == 1 ? 64 : 32);
        return patch(3, points, "test/white");
    };
    const Level made = level(roomWith(arch(0) + arch(64) + arch(-128) + arch(4000)));
    const std::vector<Surface> patches = surfacesWith(made, "test/white");
    ASSERT_EQ(patches.size(), 3U);
    EXPECT_EQ(patches[0].patchGroupBounds, (Bounds{{0, 0, 32}, {64, 128, 64}}));
    EXPECT_EQ(patches[1].patchGroupBounds, patches[0].patchGroupBounds);
    EXPECT_EQ(patches[2].patchGroupBounds.max.y, -64);
    EXPECT_EQ(patches[0].vertices[4].normal, Vec3(0, 0, 1));
    EXPECT_EQ(patches[0].normal, Vec3(0));
    EXPECT_THAT(leafOf(made, {32, 32, 48}).surfaces, testing::Contains(6));
}

TEST_F(Compile, ShadeAngleSmoothsOnlyGentleCorners) {
    game.addShader("test/white", "q3map_shadeAngle 60");
    const std::string pillar =
        prism({{64, -32}, {64, 32}, {32, 64}, {-32, 64}, {-64, 32}, {-64, -32}, {-32, -64}, {32, -64}}, 0, 64);
    for (const Surface& surface : surfacesWith(level(roomWith(pillar)), "test/white")) {
        for (const Vertex& vertex : surface.vertices) {
            if (surface.normal.z == 1)
                EXPECT_EQ(vertex.normal, Vec3(0, 0, 1));
            else
                EXPECT_NEAR(largest(glm::abs(vertex.normal)), std::cos(22.5 * kRadiansPerDegree), 1e-6);
        }
    }
}

TEST_F(Compile, GeometryDirectivesApply) {
    game.addShader("test/white", "tessSize 64\nq3map_offset -2\nq3map_invert\nq3map_globalTexture\n"
                                 "q3map_tcGen ivector ( 32 0 0 ) ( 0 16 0 )\nq3map_alphaMod set 0.2\n"
                                 "q3map_backShader textures/test/back");
    const Level made = level(world(room({.floor = "test/white"})) + playerStart());
    const std::vector<Surface> floor = surfacesWith(made, "test/white");
    EXPECT_DOUBLE_EQ(areaOf(floor), 512 * 512);
    EXPECT_DOUBLE_EQ(areaOf(surfacesWith(made, "test/back")), 512 * 512);
    EXPECT_TRUE(hasCorner(made, {64, -128, 2}));
    for (const Vertex& vertex : floor.at(0).vertices) {
        EXPECT_EQ(vertex.normal, Vec3(0, 0, -1));
        EXPECT_EQ(vertex.st, Vec2(vertex.position) / Vec2(32, 16));
        EXPECT_EQ(vertex.colour[0].a, 51);
    }
}

TEST_F(Compile, RandomPillarsGiveTheRightLeavesOnAnyNumberOfThreads) {
    std::mt19937 random(7);
    const auto within = [&](double reach) {
        return (static_cast<double>(random()) / std::mt19937::max() * 2 - 1) * reach;
    };
    std::string pillars;
    for (int i = 0; i < 100; ++i) {
        const DVec2 at{within(160), within(160)};
        const DVec2 arm{within(14), within(14)};
        pillars += prism({at - arm, at + arm, at + DVec2(-arm.y, arm.x)}, within(64) + 32, within(64) + 200);
    }
    Level alone;
    withThreads(1, [&] { alone = level(roomWith(pillars)); });
    EXPECT_TRUE(alone.source->sealed);
    EXPECT_TRUE(level(roomWith(pillars)) == alone);
    for (int i = 0; i < 5000; ++i) {
        const Vec3 point{within(200), within(200), 128 + within(127)};
        ASSERT_EQ(leafOf(alone, point).cluster < 0, contentsAt(alone, point) != 0) << i;
    }
}

} // namespace
} // namespace q3kiln::test
