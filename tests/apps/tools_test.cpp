#include "tests/apps/game_commands.h"

#include "bsp/level/level_queries.h"
#include "core/text.h"
#include "tests/support/test_pack.h"

namespace q3kiln::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// A game with maps/room.map: a room with a pillar, a door, a patch and a model.
class Tools : public GameCommands {
protected:
    Tools() {
        game.add("models/fin.obj", "v 0 0 0\nv 8 0 0\nv 0 8 0\nusemtl textures/test/white\nf 1 2 3\n");
        std::vector<DVec3> points;
        for (const double y : {-200, -150, -100})
            for (const double x : {0, 32, 64})
                points.emplace_back(x, y, x == 32 ? 48 : 8);
        const DVec3 a{-100, 50, 8}, b{-36, 50, 8}, c{-100, 114, 8}, top{-90, 60, 72};
        game.add("maps/room.map",
                 world(room() + box({100, 100, 0}, {200, 200, 112}, "test/white", true) + patch(3, points) +
                       brush({{a, b, c}, {a, top, b}, {a, c, top}, {b, top, c}}, "test/white")) +
                     playerStart() + light({0, 0, 192}) +
                     entity("func_door", {{"angle", "-1"}, {"lip", "4"}},
                            box({-64, -8, 0}, {-32, 8, 64}) + box({-50, -2, 0}, {-46, 2, 8}, "common/origin")) +
                     entity("misc_model", {{"model", "models/fin.obj"}, {"origin", "0 100 100"}}));
    }

    std::string commandLine() { return std::string(level("maps/room.bsp").entities[0].text({"_q3map2_cmdline"})); }
};

TEST_F(Tools, AMinimapShowsHowThickTheWorldIs) {
    succeed("bsp @maps/room.map");
    succeed("minimap @maps/room.bsp --pixels 34 --sharpen 0");
    const Image picture = decodeImage(bytes("maps/room_mini.tga"), "minimap");
    ASSERT_EQ(picture.width, 34);
    // The world is 544 wide and 288 high. Its floor and ceiling make 32.
    EXPECT_EQ(picture.at(17, 17).r, 256 * 32 / 288);
    EXPECT_EQ(picture.at(26, 7).r, 256 * (32 + 112) / 288);
    EXPECT_EQ(picture.at(26, 26).r, picture.at(17, 17).r);
    expectFailure("minimap @maps/room.bsp --box 0 0 0 8 8 0", "has no volume");
}

TEST_F(Tools, EachGameGetsItsMinimapWhereItLooks) {
    succeed("-bsp @maps/room.map");
    succeed("-game xonotic -minimap @maps/room.map");
    EXPECT_EQ(bytes("gfx/room_mini.tga").size(), 18U + 512 * 512);
    succeed("-game unvanquished -minimap -size 16 -minmax 0 0 0 64 32 8 @maps/room.bsp");
    EXPECT_EQ(Rgb8(decodeImage(bytes("minimaps/room.tga"), "minimap").at(0, 0)), Rgb8{255});
    EXPECT_THAT(bytes("minimaps/room.minimap"),
                HasSubstr(R"("minimaps/room" 0.000000 -16.000000 64.000000 48.000000)"));
}

TEST_F(Tools, ScalingMovesTheLightsTooAndLeavesALevelThatBakes) {
    succeed("-bsp -keeplights @maps/room.map");
    succeed("-scale 2 0.5 @maps/room.bsp");
    succeed("-vis @maps/room_s.bsp");
    succeed("-light @maps/room_s.bsp");
    const Level scaled = level("maps/room_s.bsp");
    EXPECT_EQ(scaled.models[0].bounds.max, Vec3(544, 544, 136));
    EXPECT_EQ(scaled.entities[0].text({"gridsize"}), "128 128 64");
    EXPECT_EQ(scaled.source->lights.at(0).keys.origin(), DVec3(0, 0, 96));
    EXPECT_EQ(scaled.entities.at(3).text({"lip"}), "2");
    EXPECT_GE(scaled.leaves[leafAt(scaled, {500, 0, 100})].cluster, 0);
    EXPECT_LT(scaled.leaves[leafAt(scaled, {0, 0, 132})].cluster, 0);
    expectFailure("-scale @maps/room.bsp", "needs one, two or three factors", 2);
}

TEST_F(Tools, ADecompiledMapCompilesToTheSameLevelInEachForm) {
    const auto corners = [](const Level& level) {
        std::set<std::pair<std::string, std::array<int, 5>>> all;
        for (const Surface& surface : level.surfaces)
            for (const Vertex& vertex : surface.vertices) {
                const IVec3 at = glm::round(vertex.position);
                const IVec2 texel = IVec2(glm::round(vertex.st * 128.0F)) & 127;
                all.insert({level.shaders[surface.shader].name, {at.x, at.y, at.z, texel.x, texel.y}});
            }
        return all;
    };
    succeed("bsp @maps/room.map");
    const Level first = level("maps/room.bsp");
    for (const std::string form : {"valve", "primitives", "classic"}) {
        succeed("decompile @maps/room.bsp --force --alignment " + form);
        succeed("bsp @maps/room_decompiled.map --leak-test");
        const Level second = level("maps/room_decompiled.bsp");
        EXPECT_EQ(corners(second), corners(first)) << form;
        EXPECT_EQ(second.brushes.size(), first.brushes.size());
        EXPECT_EQ(second.leaves.size(), first.leaves.size());
        EXPECT_EQ(second.entities.at(2).origin(), DVec3(-48, 0, 4));
        EXPECT_EQ(second.source->lights.at(0).keys, first.source->lights.at(0).keys);
    }
    game.add("maps/room_decompiled.map", "edited");
    expectFailure("decompile @maps/room.bsp", "room_decompiled.map: this file is there already");
    EXPECT_EQ(bytes("maps/room_decompiled.map"), "edited");
    std::filesystem::remove(game.folder() / "maps/room_decompiled.map");
    expectFailure("decompile @maps/room.bsp", "baked0.obj: this file is there already");
}

TEST_F(Tools, ADecompiledBrushHoldsWhatItDidWhateverItsSidesName) {
    game.addShader("test/mist", "surfaceparm fog\nsurfaceparm nonsolid\nfogparms ( 1 1 1 ) 64");
    succeed("bsp @maps/room.map");
    Level foreign = level("maps/room.bsp");
    foreign.brushes[0].sides[0].shader = static_cast<int>(foreign.shaders.size());
    foreign.shaders.push_back({"textures/test/mist", 0, contents::kFog});
    game.add("maps/room.bsp", encodeBsp(foreign));
    succeed("decompile @maps/room.bsp");
    succeed("bsp @maps/room_decompiled.map --leak-test");
    EXPECT_TRUE(level("maps/room_decompiled.bsp").fogs.empty());
}

TEST_F(Tools, APackIsReplacedOnlyIfNoFileIsLost) {
    succeed("bsp @maps/room.map");
    const std::string old = pk3({{"readme.txt", "mine"}});
    game.add("room.pk3", old);
    expectFailure("pack @maps/room.bsp -o @room.pk3", "holds readme.txt");
    EXPECT_EQ(bytes("room.pk3"), old);
    succeed("pack @maps/room.bsp -o @room.pk3 --force");
    succeed("pack @maps/room.bsp -o @room.pk3");
}

TEST_F(Tools, AConvertedLevelServesAsAModel) {
    succeed("-bsp -meta @maps/room.map");
    for (const std::string options : {"obj", "ase -shadersasbitmap", "obj -patchmeta -readmap"}) {
        succeed("-convert -format " + options + " @maps/room.map");
        game.add("maps/hall.map",
                 world(room({DVec3{-512}, DVec3{512}, "common/caulk", "common/caulk", "common/caulk"})) +
                     playerStart() + entity("misc_model", {{"model", "maps/room." + options.substr(0, 3)}}));
        succeed("bsp @maps/hall.map");
        const Level hall = level("maps/hall.bsp");
        Bounds white;
        for (const Surface& surface : hall.surfaces)
            for (const Vertex& vertex : surface.vertices)
                if (hall.shaders[surface.shader].name == "textures/test/white")
                    white.add(vertex.position);
        EXPECT_LT(glm::distance(white.max, Vec3(200, 200, 112)), 0.01) << options;
    }
    succeed("-convert -format ja @maps/room.bsp");
    EXPECT_EQ(level("maps/room_c.bsp").format, BspFormat::Rbsp);
    succeed("-convert -format map_220 @maps/room.bsp");
    EXPECT_THAT(bytes("maps/room_converted.map"), HasSubstr("test/white [ "));
}

TEST_F(Tools, ExportedEntitiesCanBeEditedAndPutBack) {
    succeed("-bsp @maps/room.map");
    succeed("-exportents @maps/room.map");
    std::string text = bytes("maps/room.ent");
    game.add("maps/room.ent", text.replace(text.find(R"("lip" "4")"), 9, R"("lip" "9")"));
    succeed("-onlyents @maps/room.ent");
    EXPECT_EQ(level("maps/room.bsp").entities.at(2).text({"lip"}), "9");
}

TEST_F(Tools, APackHoldsWhatTheLevelNeedsAndThePlayerLacks) {
    game.add("pak0.pk3", pk3({{"textures/test/grey.png", bytes("textures/test/grey.png")}}));
    game.addShader("test/white", "{\nanimMap 1 textures/test/one textures/test/two\n}");
    for (const char* name : {"test/one", "test/two", "test/unused"})
        game.addTexture(name, Image(4, 4));
    game.add("levelshots/room.png", bytes("textures/test/one.png"));
    game.add("sound/hum.ogg", "hum");
    game.add("maps/room.map", bytes("maps/room.map") + entity("target_speaker", {{"noise", "sound/hum.wav"}}));
    succeed("bsp @maps/room.map");
    succeed("light @maps/room.bsp --bounces 0 --external-lightmaps");
    EXPECT_EQ(succeed("pack @maps/room.bsp -o @out/room.pk3")["counts"]["packedFiles"], 7);
    const Assets packed({.folders = {game.folder() / "out"}}, game.diagnostics);
    for (const char* path : {"maps/room.bsp", "maps/room/lm_0000.tga", "scripts/test.shader", "textures/test/one.png",
                             "textures/test/two.png", "levelshots/room.png", "sound/hum.ogg"})
        EXPECT_EQ(packed.read(path).value_or(AssetFile{}).bytes, bytes(path)) << path;

    succeed("-pk3 @maps/room.bsp");
    EXPECT_TRUE(has("maps/room_autopacked.pk3"));
    std::filesystem::remove(game.folder() / "sound/hum.ogg");
    EXPECT_THAT(attempt("-pk3 @maps/room.bsp").err, HasSubstr("needs sound/hum.wav"));
    EXPECT_TRUE(has("maps/room_FAILEDpack.pk3"));
}

TEST_F(Tools, TheRecordedLineSaysHowTheLightIsStored) {
    succeed("-game unvanquished -v -bsp -meta @maps/room.map");
    succeed("-game unvanquished -light -sRGB -deluxe @maps/room.map");
    EXPECT_EQ(commandLine(), "-bsp -meta; -light -deluxe -sRGBcolor -sRGBtex -sRGBlight");
    succeed("-onlyents @maps/room.map");
    EXPECT_THAT(commandLine(), HasSubstr("-deluxe"));
    succeed("-game unvanquished -light -fast @maps/room.map");
    EXPECT_EQ(commandLine(), "-bsp -meta; -light -fast");
}

TEST_F(Tools, AScriptMayBuildAwayFromTheSources) {
    const std::string common = "-game unvanquished -fs_nobasepath -fs_nohomepath -fs_nomagicpath -fs_pakpath @ ";
    succeed(common +
            "-bsp -keeplights -meta -prtfile @tmp/p -srffile @tmp/s -bspfile @out/room.bsp -leaktest @maps/room.map");
    EXPECT_TRUE(has("tmp/p"));
    succeed(common + "-vis -prtfile @tmp/p -saveprt @out/room.bsp");
    const Outcome lit =
        attempt(common + "-light -faster -fastallocate-backsplasharea -deluxe -lightmapsize 256 -external "
                         "-srffile @tmp/s -bspfile @out/room.bsp -lightmapdir @out/room @maps/room.map");
    EXPECT_EQ(lit.status, 0);
    EXPECT_THAT(lit.err, HasSubstr("-fastallocate-backsplasharea"));
    EXPECT_THAT(lit.err, Not(HasSubstr("test/grey")));
    EXPECT_TRUE(has("out/room/lm_0001.tga"));
    EXPECT_FALSE(has("maps/room.bsp") || has("maps/room.prt"));
    EXPECT_THAT(attempt("-fs_nomagicpath -fs_nohomepath -bsp @maps/room.map").err, HasSubstr("test/grey"));
}

TEST_F(Tools, AShaderMayHavePagesOfItsOwnSize) {
    game.addShader("test/white",
                   "q3map_lightmapSize 256 64\n{\nmap $lightmap\n}\n{\nmap textures/test/white\nblendFunc filter\n}");
    succeed("-bsp -meta @maps/room.map");
    succeed("-light @maps/room.map");
    const std::string page = "maps/room/lm_0001.tga";
    EXPECT_EQ(decodeImageSize(bytes(page), page), IVec2(256, 64));
    EXPECT_THAT(bytes("scripts/q3kiln_room.shader"), HasSubstr(page));
    EXPECT_EQ(level("maps/room.bsp").lightmaps.size(), 1U);
}

} // namespace
} // namespace q3kiln::test
