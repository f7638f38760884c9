#include "bsp/level/level_queries.h"
#include "bsp/level/placement.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "tests/support/test_map.h"
#include "tests/support/test_pack.h"

#include <gmock/gmock.h>

#include <cstring>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;

/// Arms of 10, 20 and 30 units along the file's X, Y and Z.
constexpr const char* kArms =
    "v 0 0 0\nv 10 0 0\nv 0 20 0\nv 0 0 30\nvt 0 0\nvt 1 0\nvt 0 0.75\n"
    "usemtl textures/test/white\nf 1/1 3/2 2/3\nf 1/1 2/2 4/3\nf 1/1 4/2 3/3\nf 2/1 3/2 4/3\n";
/// In the level, it rises by 64 along 64 of X.
constexpr const char* kRamp = "v 0 0 0\nv 64 64 0\nv 64 64 -64\nv 0 0 -64\nusemtl test/white\nf 1 2 3 4\n";

/// One triangle in a surface called body, whose far corner is 8 units higher in the second frame.
std::string md3() {
    std::string bytes(108 + 2 * 56, '\0');
    const auto put = [&](std::size_t at, const auto& values) {
        bytes.resize(std::max(bytes.size(), at + sizeof(values)));
        std::memcpy(&bytes[at], &values, sizeof(values));
    };
    put(0, "IDP3\x0f");
    put(8, "models/a.md3");
    put(76, std::array{2, 0, 1, 0, 108, 220, 220, 480});
    put(220, "IDP3body");
    put(220 + 72, std::array{2, 1, 3, 1, 176, 108, 188, 212, 260});
    put(220 + 108, "models/other/skin.tga");
    put(220 + 176, std::array{0, 2, 1});
    put(220 + 212,
        std::array<short, 24>{0, 0, 0, 0, 640, 0, 0, 0, 0, 1280, 0, 0, 0, 0, 0, 0, 640, 0, 0, 0, 0, 1280, 512, 0});
    return bytes;
}

std::string sheet(const DVec3& corner, const DVec3& across, const DVec3& along, double bulge = 0) {
    std::vector<DVec3> points;
    for (const double row : {0.0, 0.5, 1.0})
        for (const double column : {0.0, 0.5, 1.0})
            points.push_back(corner + across * column + along * row + DVec3(0, 0, column == 0.5 ? bulge : 0));
    return patch(3, points, "test/white");
}

class Features : public testing::Test {
protected:
    void SetUp() override { game.add("models/arms.obj", kArms); }

    static std::string text(const std::string& entities, const std::string& brushes = "", const Keys& keys = {}) {
        return world(room() + brushes, keys) + playerStart({-200, -200, 32}) + entities;
    }
    void build(const std::string& entities, const std::string& brushes = "", const Keys& keys = {}) {
        level = game.compile(text(entities, brushes, keys), options).level;
    }
    static std::string model(const std::string& file, Keys keys = {}) {
        keys.insert(keys.end(), {{"model", "models/" + file}, {"origin", "0 0 100"}});
        return entity("misc_model", keys);
    }
    std::vector<Surface> with(const std::string& shader = "textures/test/white") const {
        std::vector<Surface> found;
        for (const Surface& surface : level.surfaces)
            if (level.shaders[surface.shader].name == shader)
                found.push_back(surface);
        return found;
    }
    void expectBox(const Vec3& min, const Vec3& max, const std::string& shader = "textures/test/white") const {
        Bounds box;
        for (const Surface& surface : with(shader))
            for (const Vertex& vertex : surface.vertices)
                box.add(vertex.position);
        for (int axis = 0; axis < 3; ++axis) {
            EXPECT_NEAR(box.min[axis], min[axis], 0.01) << axis;
            EXPECT_NEAR(box.max[axis], max[axis], 0.01) << axis;
        }
    }

    Game game;
    CompileOptions options;
    Level level;
};

TEST_F(Features, AnObjWithNoMtlStandsUprightAndIsTextured) {
    build(model("arms.obj"));
    EXPECT_EQ(game.messages(), "");
    expectBox({0, -30, 100}, {10, 0, 120});
    EXPECT_EQ(with().at(0).type, SurfaceType::Soup);
    EXPECT_THAT(with()[0].vertices, testing::Contains(testing::Field(&Vertex::st, Vec2(0, 0.25))));
    EXPECT_EQ(level.entities.size(), 2U);
}

TEST_F(Features, ModelsAreScaledThenTurnedAndMirrorsKeepTheirFronts) {
    build(model("arms.obj", {{"angle", "90"}, {"modelscale", "2"}}));
    expectBox({0, 0, 100}, {60, 20, 140});
    build(model("arms.obj", {{"angles", "90 0 0"}, {"modelscale_vec", "-1 1 2"}}));
    expectBox({0, -30, 100}, {40, 0, 110});
    const Surface surface = with().at(0);
    const auto at = [&](int i) { return surface.vertices[surface.indices[i]]; };
    EXPECT_GT(glm::dot(glm::cross(at(1).position - at(0).position, at(2).position - at(0).position), at(0).normal), 0);
}

TEST_F(Features, Md3FramesSkinsAndRemapsWorkFromAPack) {
    game.add("pack.pk3",
             pk3({{"models/a.md3", md3()}, {"models/a_red.skin", "tag_x,\r\nbody,textures/test/white\r\n"}}));
    build(model("A.md3"));
    expectBox({0, 0, 100}, {10, 20, 100}, "models/other/skin");
    build(model("a.md3", {{"_frame", "1"}, {"_skin", "red"}}));
    expectBox({0, 0, 100}, {10, 20, 108});
    build(model("a.md3", {{"_remap", "*;textures/test/grey"}, {"_remap2", "skin;textures/test/white"}}));
    EXPECT_EQ(with().size(), 1U);
    build(model("a.md3", {{"_frame", "2"}}));
    EXPECT_THAT(game.messages(), HasSubstr("no frame 2"));
}

TEST_F(Features, AnObjFromWindowsKeepsItsVertexColours) {
    game.add("models/w.obj",
             "\xEF\xBB\xBFv 0 0 0 1 0 0\r\nv 9 0 0 1 0 0\r\nv 0 9 0 1 0 0\r\nusemtl test/white\r\nf 1 2 3\r\n");
    build(model("w.obj"));
    EXPECT_EQ(with().at(0).vertices[0].colour[0], Rgba8(255, 0, 0, 255));
    build(model("w.obj", {{"spawnflags", "32"}}));
    EXPECT_EQ(with().at(0).vertices[0].colour[0], Rgba8(255, 255, 255, 76));
}

TEST_F(Features, AnAseKeepsItsAxesAndFindsItsImageFromAForeignPath) {
    game.add("models/a.ase", R"(*3DSMAX_ASCIIEXPORT 200
*MATERIAL_LIST {
*MATERIAL_COUNT 1
*MATERIAL 0 {
*MATERIAL_NAME "Material #1"
*MAP_DIFFUSE {
*MAP_CLASS "Bitmap"
*BITMAP "C:\game\textures\test\white.tga"
}
}
}
*GEOMOBJECT {
*NODE_NAME "a"
*MESH {
*MESH_NUMVERTEX 3
*MESH_NUMFACES 1
*MESH_VERTEX_LIST {
*MESH_VERTEX 0 0 0 0
*MESH_VERTEX 1 10 0 0
*MESH_VERTEX 2 0 20 30
}
*MESH_FACE_LIST {
*MESH_FACE 0: A: 0 B: 1 C: 2 *MESH_SMOOTHING 1 *MESH_MTLID 0
}
}
*MATERIAL_REF 0
}
)");
    build(model("a.ase"));
    expectBox({0, 0, 100}, {10, 20, 130});
}

TEST_F(Features, AGltfIsTurnedUprightAfterItsNodesAreApplied) {
    const std::array<float, 9> corners{0, 0, 0, 10, 0, 0, 0, 20, 30};
    game.add("models/a.bin", std::string(reinterpret_cast<const char*>(corners.data()), sizeof(corners)));
    game.add("models/a.gltf", R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "translation": [0, 5, 0]}], "materials": [{"name": "test/white"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "buffers": [{"uri": "a.bin", "byteLength": 36}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]})");
    build(model("a.gltf"));
    expectBox({0, -30, 105}, {10, 0, 125});
}

TEST_F(Features, UnusableModelsAreNamedWithTheirPlace) {
    Game other;
    other.add("out.obj", kArms);
    game.add("models/short.md3", md3().substr(0, 300));
    build(model("short.md3") + model("../../" + other.folder().filename().string() + "/out.obj"));
    EXPECT_THAT(game.messages(), HasSubstr("entity 2: the model models/short.md3 is left out"));
    EXPECT_THAT(game.messages(), HasSubstr("out.obj is left out"));
    EXPECT_EQ(level.surfaces.size(), 6U);
}

TEST_F(Features, ASolidSlopeOf45DegreesCollides) {
    game.add("models/ramp.obj", kRamp);
    build(model("ramp.obj", {{"spawnflags", "6"}}));
    EXPECT_EQ(with().at(0).type, SurfaceType::Planar);
    EXPECT_EQ(contentsAt(level, {32, 20, 131}), contents::kSolid);
    EXPECT_EQ(contentsAt(level, {32, 20, 133}), 0U);
    EXPECT_EQ(contentsAt(level, {32, 20, 110}), 0U);
    build(model("ramp.obj", {{"spawnflags", "514"}}));
    EXPECT_EQ(contentsAt(level, {32, 20, 110}), contents::kSolid);
}

TEST_F(Features, AModelJoinsTheBrushEntityThatItTargets) {
    build(model("arms.obj", {{"target", "fan"}}) +
          entity("func_rotating", {{"targetname", "fan"}}, box({-8, -8, 92}, {8, 8, 108}, "common/origin")));
    EXPECT_EQ(level.models.at(1).surfaceCount, 1);
    expectBox({0, -30, 0}, {10, 0, 20});
    EXPECT_EQ(with()[0].bake.castShadows, 0);
}

TEST_F(Features, LargeModelsAreSplitToTheEnginesLimits) {
    std::string strip = "usemtl test/white\nv 0 0 0\nv 0 0 9\n";
    for (int i = 1; i <= 1200; ++i)
        strip += "v " + std::to_string(i * 0.125) + " 0 0\nv " + std::to_string(i * 0.125) + " 0 9\nf -4 -3 -1 -2\n";
    game.add("models/strip.obj", strip);
    for (const auto& [flags, most] : {std::pair("0", 999U), std::pair("4", 64U)}) {
        build(model("strip.obj", {{"spawnflags", flags}}));
        std::size_t indices = 0;
        for (const Surface& surface : with()) {
            EXPECT_LE(surface.vertices.size(), most);
            indices += surface.indices.size();
        }
        EXPECT_EQ(indices, 7200U);
    }
}

TEST_F(Features, FlaresComeFromShadersAndLightsWhenAskedFor) {
    game.addShader("test/lamp", "q3map_flare glow\nq3map_lightRGB 0.5 0.25 0");
    const std::string lamp = light({0, 0, 99}, 300, {{"_flare", "1"}});
    build(lamp, box({0, 0, 0}, {16, 16, 16}, "test/lamp"));
    EXPECT_TRUE(with("glow").empty());
    options.flares = true;
    build(lamp, box({0, 0, 0}, {16, 16, 16}, "test/lamp"));
    EXPECT_EQ(with("flareshader").at(0).flareOrigin, Vec3(0, 0, 99));
    ASSERT_EQ(with("glow").size(), 5U);
    EXPECT_EQ(with("glow")[0].flareColour, Vec3(1, 0.5, 0));
    EXPECT_THAT(with("glow"), testing::Contains(testing::Field(&Surface::flareOrigin, Vec3(8, 8, 18))));
}

TEST_F(Features, ADecalFallsTowardsItsTarget) {
    build(entity("_decal", {{"target", "t"}}, sheet({0, 0, 32}, {64, 0, 0}, {0, 64, 0})) +
          entity("info_null", {{"targetname", "t"}, {"origin", "52 32 -32"}}));
    expectBox({10, 0, 0}, {74, 64, 0});
    EXPECT_EQ(with().at(0).vertices[0].colour[0].a, 128);
}

TEST_F(Features, SkyboxSceneryIsEnlargedAndListedWithTheSky) {
    game.addShader("test/sky", "surfaceparm sky");
    const std::string stage = room({{1000, -64, 0}, {1128, 64, 64}, "test/sky", "test/sky", "test/sky"});
    build(entity("_skybox", {{"origin", "1064 0 8"}}), stage + box({1100, 0, 8}, {1110, 10, 18}, "test/white") +
                                                           box({-256, -256, 240}, {256, 256, 256}, "test/sky"));
    expectBox({36 * 64, 0, 0}, {46 * 64, 640, 640});
    const Leaf& leaf = level.leaves[leafAt(level, {9, 9, 200})];
    EXPECT_GE(leaf.bounds.max.x, 46 * 64);
    EXPECT_TRUE(std::ranges::any_of(leaf.surfaces, [&](int i) { return level.surfaces[i] == with()[0]; }));
    level = decodeBsp(encodeBsp(level), "test.bsp", game.diagnostics);
    shrinkScenery(level);
    expectBox({1100, 0, 8}, {1110, 10, 18});
}

TEST_F(Features, PatchesBecomeTrianglesAndStillCollide) {
    const std::string arch = sheet({0, 0, 8}, {128, 0, 0}, {0, 64, 0}, 128);
    build("", arch, {{"_patchMeta", "1"}});
    ASSERT_EQ(with().back().type, SurfaceType::Patch);
    EXPECT_EQ(level.shaders[with().back().shader].surfaceFlags, surface_flags::kNoDraw);
    EXPECT_EQ(level.shaders[with().back().shader].contents, contents::kSolid);
    const auto indexCount = [&] {
        std::size_t count = 0;
        for (const Surface& surface : with())
            count += surface.indices.size();
        return count;
    };
    const std::size_t coarse = indexCount();
    build("", arch, {{"_patchMeta", "1"}, {"_patchQuality", "4"}});
    EXPECT_EQ(indexCount(), 2 * coarse);
}

TEST_F(Features, OnlyEntitiesChangeInAnUpdate) {
    build(light({0, 0, 99}));
    const auto update = [&](const std::string& map) {
        return updateEntities(level, parseMap(map, "test.map", game.diagnostics), game.assets(), {}, game.diagnostics);
    };
    const Level updated = update(text(light({0, 0, 50}) + entity("item_quad", {}), box({0, 0, 0}, {8, 8, 8})));
    EXPECT_EQ(updated.surfaces, level.surfaces);
    EXPECT_TRUE(updated.entities.back().is("item_quad"));
    EXPECT_EQ(updated.source->lights.at(0).keys.origin().z, 50);
    EXPECT_EQ(update(world("")).source->lights, level.source->lights);
    EXPECT_THROW(update(text(entity("func_door", {}, box({0, 0, 0}, {8, 8, 8})))), Error);
}

TEST_F(Features, WorldKeysAddFogAHullAndKeepModels) {
    game.addShader("test/mist", "surfaceparm fog\nfogparms ( 1 1 1 ) 500");
    build(model("arms.obj", {{"_remap", "*;textures/test/grey"}}), "",
          {{"_fog", "textures/test/mist"}, {"_foghull", "test/white"}, {"_keepModels", "1"}});
    EXPECT_EQ(level.fogs, (std::vector<Fog>{{"textures/test/mist", 6, -1}}));
    EXPECT_EQ(level.surfaces[0].fog, 0);
    expectBox({-400, -400, -144}, {400, 400, 400});
    EXPECT_TRUE(level.entities.back().is("misc_model"));
}

TEST_F(Features, IgnoredLeaksAreSilent) {
    EXPECT_TRUE(
        game.compile(world(box({0, 0, -8}, {8, 8, 0}), {{"_ignoreleaks", "1"}}) + playerStart()).leakPath.empty());
    EXPECT_EQ(game.messages(), "");
}

TEST_F(Features, IllusionaryBrushesAreDrawnButNotSolid) {
    for (const std::string name : {"func_illusionary", "func_detail_illusionary", "func_detail_wall"}) {
        build(entity(name, {}, box({0, 0, 8}, {16, 16, 24}, "test/white")));
        EXPECT_EQ(level.models.size(), 1U);
        EXPECT_EQ(with().size(), 6U);
        EXPECT_EQ(contentsAt(level, {8, 8, 16}), name == "func_detail_wall" ? contents::kSolid : 0U);
    }
}

TEST_F(Features, OptionsDropOrPromoteDetail) {
    const std::string block = box({0, 0, 8}, {16, 16, 24}, "test/white", true);
    options.detail = CompileOptions::Detail::Structural;
    build("", block);
    EXPECT_EQ(level.leaves[leafAt(level, {8, 8, 16})].cluster, -1);
    options = {.detail = CompileOptions::Detail::Drop, .patches = false};
    build("", block + sheet({0, 0, 32}, {64, 0, 0}, {0, 64, 0}));
    EXPECT_TRUE(with().empty());
}

TEST_F(Features, AnIndexMapBlendsTerrain) {
    game.addShader("test/terrain", "q3map_terrain");
    Image index(2, 1, Rgba8{255});
    index.at(0, 0).r = 0;
    game.addTexture("test/index", index);
    build(entity("func_group", {{"_indexmap", "textures/test/index.png"}, {"_layers", "2"}, {"_shader", "ground"}},
                 box({0, 0, 0}, {64, 64, 8}, "test/terrain")));
    EXPECT_EQ(with("textures/ground_0").size(), 1U);
    const Surface blended = with("textures/ground_0to1").at(0);
    for (const Vertex& vertex : blended.vertices)
        EXPECT_EQ(vertex.colour[0].a, vertex.position.x > 32 ? 255 : 0);
}

TEST_F(Features, WhatTheEngineCannotHoldIsReportedWithItsPlace) {
    build(entity("target_print", {{"message", std::string(2000, 'a')}}),
          box({0, 0, 0}, {8, 8, 8}, std::string(60, 'b')));
    EXPECT_THAT(game.messages(), HasSubstr("entity 2: the key message is cut"));
    EXPECT_THAT(game.messages(), HasSubstr("brush 6: the name textures/bbb"));
}

TEST_F(Features, ACloneShowsAModelThatIsLitWhereItWasBuilt) {
    const std::string clone = entity("func_static", {{"_clone", "crate"}, {"origin", "99 0 8"}});
    build(clone + entity("func_static", {{"_clonename", "crate"}}, box({0, 0, 8}, {16, 16, 24})) + clone +
          entity("func_static", {{"_clone", "barrel"}}));
    EXPECT_EQ(level.models.size(), 2U);
    for (const int number : {2, 3, 4})
        EXPECT_EQ(level.entities.at(number).text({"model"}), "*1");
    EXPECT_EQ(modelEntities(level)[1], 3);
    EXPECT_THAT(game.messages(), HasSubstr("entity 5: no brush entity has the _clonename barrel"));
}

TEST_F(Features, AFenceIsSolidButHidesNothing) {
    for (const std::string name : {"func_detail", "func_detail_fence"}) {
        build(entity(name, {}, box({0, 0, 0}, {64, 64, 64})), box({8, 8, 8}, {16, 16, 16}, "test/white", true));
        EXPECT_EQ(with().size(), name == "func_detail" ? 0U : 6U);
        EXPECT_NE(contentsAt(level, {32, 32, 32}) & contents::kSolid, 0U);
        EXPECT_GE(level.leaves[leafAt(level, {32, 32, 32})].cluster, 0);
    }
}

TEST_F(Features, TheFirstEntityThatTheGameHasNoRoomForIsNamed) {
    std::string items = light({0, 0, 99}) + entity("info_null", {});
    for (int i = 1; i < 950; ++i)
        items += entity("item_quad", {});
    build(items);
    EXPECT_EQ(game.messages(), "");
    build(items + entity("item_quad", {}));
    EXPECT_THAT(game.messages(), HasSubstr("entity 953: the game has room for 950"));
}

TEST_F(Features, APatchTooFineToCollideWithIsNamedIfItIsSolid) {
    const auto bumps = [](int side, const std::string& texture) {
        std::vector<DVec3> points;
        for (int row = 0; row < side; ++row)
            for (int column = 0; column < side; ++column)
                points.emplace_back(column * 8, row * 8, 8 + 200 * (row % 2 + column % 2));
        return patch(side, points, texture);
    };
    game.addShader("test/white", "surfaceparm nonsolid");
    build("", bumps(9, "test/grey") + bumps(31, "test/white"));
    EXPECT_EQ(game.messages(), "");
    build("", bumps(31, "test/grey") + bumps(9, "test/grey"));
    EXPECT_THAT(game.messages(), HasSubstr("brush 6: the engine collides with at most 1024 facets"));
}

} // namespace
} // namespace q3kiln::test
