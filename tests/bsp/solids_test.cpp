#include "bsp/level/camera.h"
#include "bsp/level/level_queries.h"
#include "bsp/project/solids.h"
#include "bsp/settings/dialects.h"
#include "q3kiln/core/files.h"
#include "tests/support/error_text.h"
#include "tests/support/test_map.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <regex>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class OtherSolids : public testing::Test {
protected:
    void build(Dialect dialect, const std::string& text) {
        Map map = parseMap(text, pathText(game.folder() / "maps/test.map"), game.diagnostics);
        map.entities[0].keys.set("_dialect", std::string(factsOf(dialect).name));
        assets.emplace(AssetOptions{.folders = {game.folder()}, .dialect = dialect}, game.diagnostics);
        translateSolids(map, {.dialect = dialect, .root = game.folder()}, *assets, game.diagnostics);
        compiled = compileMap(map, *assets, {}, game.diagnostics);
    }
    void buildInRoom(Dialect dialect, const std::string& entities, const Keys& keys = {}) {
        build(dialect, world(room(), keys) + playerStart({-200, -200, 32}) + entities);
    }

    /// A cube of 32 that floats at `x`.
    static std::string cube(double x, const std::string& texture = "test/white") {
        return box({x, 0, 64}, {x + 32, 32, 96}, texture);
    }
    /// With Quake 2's three numbers on each face.
    static std::string flagged(const std::string& brush, const std::string& numbers) {
        return std::regex_replace(brush, std::regex("0\\.5 0\\.5.*"), "0.5 0.5 " + numbers);
    }

    /// A surface of the cube at `x`, or null.
    const Surface* cubeAt(float x) const {
        const std::vector<Vec3> offsets = surfaceOffsets(level);
        for (std::size_t i = 0; i < level.surfaces.size(); ++i)
            for (const Vertex& vertex : level.surfaces[i].vertices)
                if (vertex.position + offsets[i] == Vec3(x, 0, 96))
                    return &level.surfaces[i];
        return nullptr;
    }
    const BakeSettings& bakeAt(float x) const { return found(x).bake; }
    const Shader& shaderAt(float x) const { return assets->shader(level.shaders[found(x).shader].name); }
    std::uint32_t contentsOfCube(float x) const { return contentsAt(level, {x + 16, 16, 80}); }
    bool isSmooth(float x) const { return largest(glm::abs(found(x).vertices[0].normal)) < 0.99F; }

    Game game;
    std::optional<Assets> assets;
    Compiled compiled;
    Level& level = compiled.level;

private:
    const Surface& found(float x) const {
        if (cubeAt(x) == nullptr)
            throw std::logic_error(fmt::format("no cube is drawn at {}", x));
        return *cubeAt(x);
    }
};

TEST_F(OtherSolids, AGodotLevelMayHaveAnEmptyWorldAndClassesOfItsOwn) {
    build(Dialect::Godot, world("") + entity("ground_solid", {}, box({-512, -512, -16}, {512, 512, 0})) +
                              entity("wall_solid", {{"targetname", "wall"}}, cube(0)) +
                              entity("spawner_player", {{"origin", "100 0 40"}, {"angle", "90"}}));
    EXPECT_EQ(game.messages(), "");
    EXPECT_TRUE(compiled.leakPath.empty());
    EXPECT_FALSE(level.source->sealed);
    EXPECT_EQ(level.entities[2].text({"model"}), "*2");
    EXPECT_EQ(bakeAt(0).castShadows, 1);
    EXPECT_EQ(shaderAt(0).name, "textures/test/white");
    EXPECT_EQ(level.models[0].bounds, (Bounds{{-512, -512, -16}, {512, 512, 96}}));
    EXPECT_EQ(defaultCamera(level, Vec2{1}).position, Vec3(100, 0, 50));
}

TEST_F(OtherSolids, AQuake3WorldMayBeEmptyToo) {
    build(Dialect::Quake3, world("") + entity("func_train", {}, cube(0)) + playerStart());
    EXPECT_EQ(level.models[0].bounds, (Bounds{{0, 0, 64}, {32, 32, 96}}));
    EXPECT_EQ(bakeAt(0).castShadows, 0);
}

TEST_F(OtherSolids, AnEngineProjectLosesNothingToTheFill) {
    const std::string text = world(room() + cube(1000)) + playerStart();
    build(Dialect::Quake, text);
    EXPECT_EQ(cubeAt(1000), nullptr);
    build(Dialect::Bevy, text);
    EXPECT_NE(cubeAt(1000), nullptr);
    EXPECT_TRUE(level.source->sealed);
}

TEST_F(OtherSolids, TheLimitsOfQuake3MeanNothingToAnEngineProject) {
    std::string text = world("");
    for (int i = 0; i < 1000; ++i)
        text += entity("wall", {}, cube(40 * i));
    build(Dialect::Qodot, text);
    EXPECT_EQ(level.models.size(), 1001U);
    EXPECT_EQ(game.messages(), "");
}

TEST_F(OtherSolids, AnImporterTakesOriginAsAPivot) {
    build(Dialect::Godot, world("") + entity("rotate", {{"origin", "16 16 80"}}, cube(0)));
    EXPECT_NE(cubeAt(0), nullptr);
    EXPECT_EQ(level.entities[1].origin(), DVec3(16, 16, 80));
    EXPECT_EQ(level.models[1].bounds, (Bounds{Vec3{-16}, Vec3{16}}));
}

TEST_F(OtherSolids, VolumesAreHiddenWhateverTheirTexture) {
    for (const auto& [dialect, classname] : {std::pair{Dialect::Quake, "trigger_once"},
                                             {Dialect::HalfLife, "func_ladder"},
                                             {Dialect::Qodot, "trigger"},
                                             {Dialect::TbLoader, "area"}}) {
        buildInRoom(dialect, entity(classname, {}, cube(0)));
        EXPECT_EQ(cubeAt(0), nullptr) << classname;
        EXPECT_EQ(level.models.at(1).brushCount, 1) << classname;
    }
    buildInRoom(Dialect::Quake3, entity("trigger_once", {}, cube(0)));
    EXPECT_NE(cubeAt(0), nullptr);
}

TEST_F(OtherSolids, AnIllusionOfAnEngineCastsShadowsAndIsNotSolid) {
    buildInRoom(Dialect::Godot, entity("func_illusionary", {}, cube(0)) + entity("nocollision", {}, cube(64)));
    EXPECT_EQ(bakeAt(0).castShadows, 1);
    EXPECT_EQ(contentsOfCube(0), 0U);
    EXPECT_EQ(level.shaders[level.brushes[level.models[1].firstBrush].shader].contents, 0U);
}

TEST_F(OtherSolids, EachDialectHasItsToolTextures) {
    const auto shader = [&](Dialect dialect, const std::string& name) {
        return Assets({.folders = {game.folder()}, .dialect = dialect}, game.diagnostics).shader("textures/" + name);
    };
    for (const char* name : {"null", "BEVEL", "aaatrigger", "special/skip"}) {
        EXPECT_FALSE(shader(Dialect::Quake, name).isDrawn()) << name;
        EXPECT_EQ(shader(Dialect::Godot, name).contents, contents::kSolid) << name;
    }
    EXPECT_TRUE(shader(Dialect::Quake, "skylight").isSky());
    EXPECT_TRUE(shader(Dialect::TbLoader, "skyboxes/night").isSky());
    EXPECT_EQ(shader(Dialect::HalfLife, "!waterblue").contents, contents::kWater);
    EXPECT_FALSE(shader(Dialect::Bevy, "__TB_empty").isDrawn());
    EXPECT_TRUE(shader(Dialect::Godot, "__TB_empty").isDrawn());
    EXPECT_EQ(game.messages(), "");
    for (const char* name : {"null", "skylight", "skyboxes/night", "!waterblue", "a@sky"})
        EXPECT_FALSE(shader(Dialect::Quake3, name).scripted) << name;
}

TEST_F(OtherSolids, QuakesShadowKeys) {
    buildInRoom(Dialect::Quake, entity("func_wall", {}, cube(-200)) +
                                    entity("func_wall", {{"_shadow", "1"}}, cube(-150)) +
                                    entity("func_detail", {{"_shadow", "-1"}}, cube(-100)) +
                                    entity("func_detail_illusionary", {}, cube(-50)) +
                                    entity("func_detail_illusionary", {{"_shadow", "1"}}, cube(0)) +
                                    entity("func_door", {{"_shadowself", "1"}}, cube(50)) +
                                    entity("func_door", {{"_shadowworldonly", "1"}}, cube(100)) +
                                    entity("func_door", {{"_switchableshadow", "1"}}, cube(150)));
    for (const auto& [x, casts] : {std::pair{-200, 0}, {-150, 1}, {-100, 0}, {-50, 0}, {0, 1}, {150, 1}})
        EXPECT_EQ(bakeAt(x).castShadows, casts) << x;
    EXPECT_GT(bakeAt(50).receiveShadows, 1);
    EXPECT_EQ(bakeAt(50).castShadows, -bakeAt(50).receiveShadows);
    EXPECT_GT(bakeAt(100).castShadows, 1);
    EXPECT_THAT(bakeAt(-200).receiveShadows, Not(testing::AnyOf(1, bakeAt(100).castShadows)));
}

TEST_F(OtherSolids, QuakesPhongKeys) {
    buildInRoom(Dialect::Quake, entity("func_detail", {{"_phong", "1"}}, cube(0)) +
                                    entity("func_wall", {{"_phong_angle", "100"}}, cube(64)));
    EXPECT_EQ(bakeAt(0).shadeAngle, 89);
    EXPECT_FALSE(isSmooth(0));
    EXPECT_TRUE(isSmooth(64));

    const auto cornerOfRoom = [&](const Keys& keys) {
        buildInRoom(Dialect::Quake, "", keys);
        return largest(glm::abs(level.surfaces[0].vertices[0].normal));
    };
    EXPECT_LT(cornerOfRoom({{"_phong_angle", "100"}}), 0.9F);
    EXPECT_EQ(cornerOfRoom({{"_phong_angle", "100"}, {"_phong_angle_concave", "1"}}), 1);
}

TEST_F(OtherSolids, OnlyFacesOfOnePhongGroupAreSmoothedTogether) {
    const auto tiltOfFloor = [&](const std::string& group) {
        const Keys floor{{"_phong_angle", "100"}, {"_phong_group", "1"}};
        const Keys wall{{"_phong_angle", "100"}, {"_phong_group", group}};
        buildInRoom(Dialect::Quake, entity("func_detail", floor, cube(0)) +
                                        entity("func_detail", wall, box({32, 0, 96}, {64, 32, 128})));
        float sum = 0;
        for (const Surface& surface : level.surfaces)
            for (const Vertex& vertex : surface.vertices)
                sum += vertex.position == Vec3(32, 0, 96) ? std::abs(vertex.normal.x) : 0;
        return sum;
    };
    EXPECT_NE(tiltOfFloor("1"), tiltOfFloor("2"));
}

TEST_F(OtherSolids, QuakesMinimumLightKeys) {
    buildInRoom(Dialect::Quake,
                entity("func_wall", {{"_minlight", "100"}, {"_minlight_color", "255 0 51"}}, cube(-100)) +
                    entity("func_group", {{"_minlight", "10"}}, cube(-50)) +
                    entity("func_detail", {{"_minlight", "80"}, {"_minlight_exclude", "test/GREY"}},
                           cube(0) + cube(50, "test/grey")),
                {{"light", "20"}});
    EXPECT_EQ(bakeAt(-100).minLight, Vec3(25, 0, 5));
    EXPECT_EQ(bakeAt(-50).minLight, std::nullopt);
    EXPECT_EQ(bakeAt(0).minLight, Vec3(20));
    EXPECT_EQ(bakeAt(50).minLight, Vec3(0));
    buildInRoom(Dialect::Quake2, entity("func_wall", {{"_minlight", "0.5"}}, cube(0)));
    EXPECT_EQ(bakeAt(0).minLight, Vec3(32));
}

TEST_F(OtherSolids, AnEntityMayBeSeenFromInsideOrThrough) {
    buildInRoom(Dialect::Quake, entity("func_detail_illusionary", {{"_mirrorinside", "1"}}, cube(0)));
    EXPECT_TRUE(shaderAt(0).twoSided);
    EXPECT_EQ(appearanceOf(shaderAt(0), *assets).image, "textures/test/white");
    EXPECT_TRUE(appearanceOf(shaderAt(0), *assets).lit);
    buildInRoom(Dialect::HalfLife, entity("func_wall", {{"rendermode", "2"}, {"renderamt", "51"}}, cube(0)));
    EXPECT_FLOAT_EQ(shaderAt(0).stages.at(0).colour.a, 0.2F);
}

TEST_F(OtherSolids, Quake2FacesMeanWhatTheirFlagsSay) {
    build(Dialect::Quake2,
          world(room() + flagged(cube(-200), "0 1 2500") + flagged(cube(-150), "32 24 0") +
                flagged(cube(-100), "0 132 0") + flagged(cube(-50), "65536 0 0") + flagged(cube(0), "64 0 0") +
                flagged(cube(50), "0 128 0") + flagged(cube(100), "0 256 0") + flagged(cube(150), "64 129 70")) +
              playerStart({-200, -200, 32}));
    EXPECT_EQ(game.messages(), "");
    EXPECT_EQ(shaderAt(-200).light.surfaceLight, 2500);
    EXPECT_EQ(assets->textureSize(shaderAt(-200)), IVec2(128));
    EXPECT_EQ(assets->lightImageName(shaderAt(-200)), "textures/test/white");
    EXPECT_EQ(contentsOfCube(-150) & contents::kLiquid, contents::kWater);
    EXPECT_FLOAT_EQ(shaderAt(-150).stages.at(0).colour.a, 0.33F);
    EXPECT_TRUE(shaderAt(-100).isSky());
    EXPECT_EQ(contentsOfCube(-50), contents::kPlayerClip);
    EXPECT_EQ(contentsOfCube(0) & contents::kSolid, 0U);
    EXPECT_NE(cubeAt(0), nullptr);
    for (const float x : {-50.F, 50.F, 100.F})
        EXPECT_EQ(cubeAt(x), nullptr) << x;
    EXPECT_EQ(shaderAt(150).light.surfaceLight, 70);
    EXPECT_EQ(shaderAt(150).stages.at(0).colour.a, 0);
}

TEST_F(OtherSolids, AQuake2FaceWithNoFlagsTakesItsWals) {
    std::string wal(100 + 64 + 16 + 4 + 1, '\0');
    const std::array<std::int32_t, 6> layout{8, 8, 100, 164, 180, 184};
    const std::array<std::int32_t, 3> numbers{1, 0, 400};
    std::memcpy(&wal[32], layout.data(), sizeof(layout));
    std::memcpy(&wal[88], numbers.data(), sizeof(numbers));
    game.add("textures/e1u1/lamp.wal", wal);
    buildInRoom(Dialect::Quake2,
                entity("func_group", {}, flagged(cube(0, "e1u1/lamp"), "") + flagged(cube(64, "e1u1/lamp"), "0 0 0")));
    EXPECT_EQ(shaderAt(0).light.surfaceLight, 400);
    EXPECT_EQ(shaderAt(64).light.surfaceLight, 0);
}

TEST_F(OtherSolids, AnExternalMapIsScaledTurnedAndMovedWithItsTextures) {
    // It names itself, which must lead nowhere.
    const Keys keys{{"_external_map", "prefabs\\crate.map"},
                    {"_external_map_classname", "func_door"},
                    {"_external_map_scale", "2"},
                    {"_external_map_angle", "90"},
                    {"origin", "100 0 64"},
                    {"targetname", "crate"}};
    game.add("maps/prefabs/crate.map", world(box({0, 0, 0}, {16, 8, 16})) + entity("misc_external_map", keys));
    buildInRoom(Dialect::Quake, entity("misc_external_map", keys));
    EXPECT_EQ(level.entities.back(), (Entity{{{"classname", "func_door"}, {"targetname", "crate"}, {"model", "*1"}}}));
    EXPECT_EQ(level.models.at(1).bounds, (Bounds{{84, 0, 64}, {100, 32, 96}}));
    for (const Surface& surface : std::span(level.surfaces).subspan(level.models[1].firstSurface))
        for (const Vertex& vertex : surface.vertices)
            if (vertex.normal.z == 1) {
                EXPECT_FLOAT_EQ(vertex.st.x, vertex.position.y / 128);
            }
}

TEST_F(OtherSolids, AMissingExternalMapCostsOneWarning) {
    const std::string prefab = entity("misc_external_map", {{"_external_map", "gone.map"}});
    buildInRoom(Dialect::Quake, prefab + prefab);
    EXPECT_EQ(game.diagnostics.messages().size(), 1U);
    EXPECT_THAT(game.messages(), HasSubstr("\"gone.map\" is left out"));
    EXPECT_EQ(level.entities.size(), 2U);
}

TEST_F(OtherSolids, ExternalMapsHaveALimit) {
    std::string brushes;
    std::string copies;
    for (int i = 0; i < 600; ++i) {
        brushes += cube(40 * i);
        copies += entity("misc_external_map", {{"_external_map", "row.map"}});
    }
    game.add("row.map", world(brushes));
    EXPECT_THAT(errorText([&] { buildInRoom(Dialect::Quake, copies); }), HasSubstr("over 2097152 faces"));
}

} // namespace
} // namespace q3kiln::test
