#include "tests/export/export_fixture.h"

#include "bsp/level/level_queries.h"
#include "bsp/project/project_file.h"
#include "export/godot/folder.h"
#include "export/godot/probe_light.h"
#include "export/godot/probes.h"
#include "export/godot/scripts.h"
#include "export/godot/text_resource.h"
#include "export/scene/space.h"

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include <random>

// What needs no Godot. tests/engines/godot_test.py has the rest.

namespace q3kiln::godot {
namespace {

/// As Godot lights a normal.
Vec3 lightOf(const Harmonics& probe, const Vec3& normal) {
    constexpr std::array kBands{1.F, 2 / 3.F, 2 / 3.F, 2 / 3.F, 0.25F, 0.25F, 0.25F, 0.25F, 0.25F};
    Harmonics weighted;
    for (std::size_t i = 0; i < probe.size(); ++i)
        weighted[i] = probe[i] * kBands[i] * std::numbers::pi_v<float>;
    return lightFacing(weighted, normal);
}

/// As Godot finds it, for a point of the map. The point must lie in the tetrahedron that the tree leads to.
Vec3 lightAt(const Probes& probes, const Vec3& place) {
    const Vec3 point = yUp(place);
    std::int32_t child = 0;
    while (child >= 0) {
        const Probes::Node& node = probes.tree.at(child);
        child = glm::dot(node.normal, point) > node.distance ? node.over : node.under;
    }
    const auto corner = [&](int i) { return probes.tetrahedra.at(4 * (-child - 1) + i); };
    const auto edge = [&](int i) { return probes.points[corner(i)] - probes.points[corner(0)]; };
    const Vec3 shares = glm::inverse(glm::mat3(edge(1), edge(2), edge(3))) * (point - probes.points[corner(0)]);
    const Vec4 weights(1 - shares.x - shares.y - shares.z, shares);
    Vec3 light{0};
    for (int i = 0; i < 4; ++i) {
        EXPECT_GT(weights[i], -1e-3);
        light += weights[i] * lightOf(probes.light[corner(i)], {0, 1, 0});
    }
    return light;
}

TEST(GodotProbes, EvenLightStaysEvenAndDirectedLightDoesNotRing) {
    const LightCurve curve;
    const Harmonics even = probeOf({.ambient = {Rgb8(50)}}, {}, curve).value();
    for (const Vec3& normal : {Vec3(1, 0, 0), Vec3(0, -1, 0)})
        EXPECT_THAT(lightOf(even, normal), IsNear(Vec3(srgbToLinear(0.6F * 200 / 255)), 1e-3));
    GridPoint point{.ambient = {Rgb8(16)}, .directed = {Rgb8(50)}};
    setGridDirection(point, {0, 0, 1});
    const Harmonics directed = probeOf(point, {}, curve).value();
    EXPECT_GT(lightOf(directed, {0, 1, 0}).x, 0.45);
    EXPECT_NEAR(lightOf(directed, {0, -1, 0}).x, 0.02, 0.04);
    EXPECT_FALSE(probeOf({}, {}, curve));
}

TEST(GodotProbes, EveryPointLiesInItsTetrahedronAndTakesNoLightThroughAWall) {
    test::Game game;
    Level level = game.compile(test::world(test::room() + test::box({20, -256, 0}, {24, 256, 256})) +
                               test::playerStart({-100, 0, 32}) + test::playerStart({100, 0, 32}))
                      .level;
    const GridLayout layout = gridLayout(level);
    level.grid.resize(layout.size());
    for (int z = 0; z < layout.counts.z; ++z)
        for (int y = 0; y < layout.counts.y; ++y)
            for (int x = 0; x < layout.counts.x; ++x)
                if (const Vec3 place = layout.position({x, y, z}); level.leaves[leafAt(level, place)].cluster >= 0)
                    level.grid[layout.index({x, y, z})].ambient[0] =
                        place.x < 20 ? Rgb8(40 + y, 0, 0) : Rgb8(0, 0, 40 + y);
    const Probes probes = probesOf(level, {.metresPerUnit = 1}, {});
    std::mt19937 random(1);
    std::uniform_real_distribution<float> across(-255, 255);
    for (int i = 0; i < 2000; ++i) {
        const Vec3 place(across(random) / (i % 2 == 0 ? 1 : 5), across(random), 128 + across(random) / 2);
        const Vec3 light = lightAt(probes, place);
        if (place.x < 20 || place.x > 24) {
            EXPECT_GT(place.x < 20 ? light.r : light.b, 0.1) << place.x;
            EXPECT_NEAR(place.x < 20 ? light.b : light.r, 0, 1e-4) << place.x;
        }
    }
}

TEST(GodotText, AStringComesBackAsItWas) {
    const std::string text = "a \"b\" \\ ] [node]";
    const std::vector<Section> sections =
        readSections("\xEF\xBB\xBF[node name=" + godot::quoted(text) + " groups=[\"x y\"]]\r\n; note\r\nlist = {\r\n" +
                     godot::quoted(text) + ": 1\r\n}\r\nlast = 2");
    ASSERT_EQ(sections.size(), 1);
    EXPECT_THAT(stringsIn(valueOf(sections[0].fields, "name")), ElementsAre(text));
    EXPECT_THAT(stringsIn(valueOf(sections[0].properties, "list")), ElementsAre(text));
    EXPECT_EQ(valueOf(sections[0].properties, "last"), "2");
    EXPECT_EQ(godot::quoted("a\nb"), R"("a\u000ab")");
}

TEST(GodotText, AFileThatIsCutAnywhereGivesNoHalfValue) {
    const std::string file = "[resource id=\"1\"]\ntable = {\n\"a\": [1, \"\\\"\"]\n}\n";
    for (std::size_t size = 0; size < file.size() - 1; ++size)
        for (const Section& section : readSections(file.substr(0, size)))
            EXPECT_EQ(valueOf(section.properties, "table").find('{'), std::string::npos) << size;
}

TEST(GodotScripts, AClassIsFollowedToGodotsOwn) {
    const test::Game game;
    game.add("a/mover.gd", "# extends Nothing\n@tool\nclass_name Mover extends AnimatableBody3D\n");
    game.add("a/door.gd", "extends Mover\r\n");
    game.add("b/gate.gd", "extends \"../a/door.gd\"\n");
    game.add("loop.gd", "class_name Loop\nextends Loop\n");
    Scripts scripts(game.folder());
    EXPECT_EQ(scripts.nativeClassOf("res://b/gate.gd"), "AnimatableBody3D");
    EXPECT_EQ(scripts.pathOf("Mover"), "res://a/mover.gd");
    EXPECT_EQ(scripts.nativeClassOf("Area3D"), "Area3D");
    EXPECT_EQ(scripts.nativeClassOf("Loop"), "");
}

TEST(GodotScripts, TheProjectFileNamesAScene) {
    EXPECT_EQ(parseProjectFile("version = 1\n[scenes]\nFunc_Door = 'doors\\oak.tscn'", "f").scenes.at("func_door"),
              "doors/oak.tscn");
    EXPECT_THROW(parseProjectFile("version = 1\n[scenes]\nfunc_door = 'oak'", "f"), Error);
}

class GodotFiles : public Export {
protected:
    GodotFiles() {
        options.engine = Engine::Godot;
        addQuad(addPage(Rgb8(32)));
    }

    void write() { writeFiles(files(pathText(at("room.gltf")))); }
    std::filesystem::path at(const std::string& name) const { return game.folder() / "levels" / name; }
};

TEST_F(GodotFiles, WhatTheUserChangedIsKept) {
    write();
    const std::string material = "room_godot/materials/test_grey.tres";
    EXPECT_THAT(replaceableFiles(at("room.gltf")), testing::Contains(at(material)));
    for (const std::string& name :
         {material, std::string("room.tscn"), std::string("room_textures/test_grey.png.import")}) {
        const std::string changed = "; mine\n" + readFile(at(name));
        writeFile(at(name), changed);
        write();
        EXPECT_EQ(readFile(at(name)), changed);
    }
    EXPECT_THAT(replaceableFiles(at("room.gltf")), Not(testing::Contains(at(material))));
}

TEST_F(GodotFiles, AChangedLevelIsCopiedBeforeItIsReplacedButOtherLineEndsAreNoChange) {
    write();
    const std::string original = readFile(at("room_godot/level.tscn"));
    std::string windows;
    for (const char c : original)
        windows += c == '\n' ? "\r\n" : std::string(1, c);
    writeFile(at("room_godot/level.tscn"), windows);
    write();
    EXPECT_EQ(game.messages(), "");
    writeFile(at("room_godot/level.tscn"), "[gd_scene format=3]");
    write();
    EXPECT_EQ(readFile(at("room_godot/level.tscn")), original);
    std::vector<std::string> copies;
    for (const auto& entry : std::filesystem::directory_iterator(at("room_godot")))
        if (entry.path().extension() == ".txt")
            copies.push_back(readFile(entry.path()));
    EXPECT_THAT(copies, ElementsAre("[gd_scene format=3]"));
    EXPECT_THAT(game.messages(), HasSubstr("your changes to it are now in level.tscn."));
}

TEST_F(GodotFiles, MoreTilesChangeOnlyTheSlicesOfTheImport) {
    game.add("levels/room_godot/light.exr.import", "uid=\"uid://a\"\r\nslices/horizontal=1\r\nslices/vertical=1\r\n");
    options.maxAtlasSize = 128;
    addQuad(addPage(Rgb8(16)));
    write();
    EXPECT_EQ(readFile(at("room_godot/light.exr.import")),
              "uid=\"uid://a\"\r\nslices/horizontal=1\r\nslices/vertical=2\r\n");
}

TEST_F(GodotFiles, AMissingSceneCostsAWarning) {
    options.entityScenes["monster"] = "lost.tscn";
    level.entities.push_back({{{"classname", "monster"}}});
    write();
    EXPECT_THAT(game.messages(), HasSubstr("the scene of monster is res://lost.tscn, which is not in"));
    EXPECT_THAT(readFile(at("room_godot/level.tscn")), HasSubstr("[node name=\"monster_1\" type=\"Marker3D\""));
}

} // namespace
} // namespace q3kiln::godot
