#include "tests/export/export_fixture.h"

#include "bsp/level/level_queries.h"
#include "bsp/project/project_file.h"
#include "export/godot/axes.h"
#include "export/godot/folder.h"
#include "export/godot/placed_nodes.h"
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

TEST(GodotProbes, TheirLightTurnsWithTheAxes) {
    std::mt19937 random(1);
    std::normal_distribution<float> any;
    Probes probes{.points = {{1, 2, 3}}, .light = {{}}};
    for (Vec3& term : probes.light[0])
        term = Vec3(any(random));
    const Axes axes(true);
    const Probes turned = axes.probes(probes);
    EXPECT_EQ(turned.points[0], Vec3(-3, 2, 1));
    for (int i = 0; i < 20; ++i) {
        const Vec3 normal = glm::normalize(Vec3{any(random), any(random), any(random)});
        EXPECT_THAT(lightOf(turned.light[0], axes.point(normal)), IsNear(lightOf(probes.light[0], normal), 1e-4));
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
    PlacedNodes nodes() const { return nodesOf(readFile(at("room_godot/level.tscn"))); }
    void addToOwnScene(const std::string& text) const { writeFile(at("room.tscn"), readFile(at("room.tscn")) + text); }

    /// Writes the level with these monsters, and gives each one's place by its name.
    std::map<std::string, long> monstersAt(const std::vector<int>& places) {
        level.entities.resize(1);
        for (const int x : places)
            level.entities.push_back({{{"classname", "monster"}, {"origin", std::to_string(x) + " 0 0"}}});
        write();
        std::map<std::string, long> found;
        for (const auto& [path, node] : nodes())
            if (path.starts_with("monster"))
                found[path] =
                    std::lround(translationOf(valueOf(node.properties, "transform")).value().x / options.metresPerUnit);
        return found;
    }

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

TEST_F(GodotFiles, AnEntityKeepsItsNameAndAFreedOneIsNotGivenAway) {
    using Places = std::map<std::string, long>;
    EXPECT_EQ(monstersAt({10, 200, 300}), (Places{{"monster_1", 10}, {"monster_2", 200}, {"monster_3", 300}}));
    addToOwnScene("[node name=\"monster_1\" parent=\".\"]\nvisible = false\n"
                  "[node name=\"Key\" type=\"Node3D\" parent=\"monster_3\"]\n");
    EXPECT_EQ(monstersAt({320, 200}), (Places{{"monster_2", 200}, {"monster_3", 320}}));
    EXPECT_THAT(game.messages(), HasSubstr("changes or adds to monster_1, which the level no longer has"));
    EXPECT_THAT(game.messages(), Not(HasSubstr("monster_3")));
    EXPECT_EQ(monstersAt({900, 200, 320}), (Places{{"monster_2", 200}, {"monster_3", 320}, {"monster_4", 900}}));
}

TEST_F(GodotFiles, TheLightKeepsItsIdWhenShapesAreAdded) {
    const auto lightData = [&] {
        write();
        return valueOf(nodes().at("LightmapGI").properties, "light_data");
    };
    const Level room = game.compile(test::world(test::room()) + test::playerStart({0, 0, 32})).level;
    const std::string before = lightData();
    level.planes = room.planes;
    level.brushes = room.brushes;
    level.shaders.resize(std::max(level.shaders.size(), room.shaders.size()), level.shaders[0]);
    level.shaders[room.brushes[0].shader].contents = contents::kSolid;
    level.models[0].brushCount = static_cast<int>(room.brushes.size());
    options.collision = true;
    EXPECT_EQ(lightData(), before);
    EXPECT_TRUE(nodes().contains("Body/Body_shape5"));
}

TEST_F(GodotFiles, ANameLosesOnlyWhatGodotBans) {
    for (const char* name : {"Дверь", "a.b/c", "a:b@c"})
        level.entities.push_back({{{"classname", ""}, {"targetname", name}}});
    write();
    for (const char* name : {"Дверь", "a_b_c", "a_b_c_2"})
        EXPECT_TRUE(nodes().contains(name)) << name;
    EXPECT_THAT(readFile(at("room_godot/level.tscn")), Not(HasSubstr("groups=")));
}

TEST_F(GodotFiles, AnOverrideThatNowMeetsAnotherTextureCostsAWarning) {
    write();
    const PlacedNodes placed = nodes();
    const auto& [mesh, node] = *placed.rbegin();
    addToOwnScene("[node name=\"" + node.name + "\" parent=\"" + node.parent +
                  "\"]\nsurface_material_override/0 = null\n");
    write();
    EXPECT_EQ(game.messages(), "");
    game.addTexture("test/other", Image(2, 2, Rgba8(255)));
    level.shaders.at(level.surfaces.at(0).shader).name = "textures/test/other";
    write();
    EXPECT_THAT(game.messages(), HasSubstr("surface_material_override/0 of " + mesh + " is now another texture's"));
}

TEST_F(GodotFiles, TheTilesOfATextureShareAMaterial) {
    options.maxAtlasSize = 128;
    addQuad(addPage(Rgb8(16)));
    write();
    std::vector<std::string> materials;
    for (const auto& [path, node] : nodes())
        if (path.find("_mesh") != path.npos)
            materials.push_back(valueOf(node.properties, "surface_material_override/0"));
    EXPECT_THAT(materials, ElementsAre("materials/test_grey.tres", "materials/test_grey.tres"));
}

TEST_F(GodotFiles, TheUsersGlassHidesNothing) {
    options.collision = true;
    for (const std::string more : {"", "transparency = 1\n"}) {
        game.add("materials/test/grey.tres", "[gd_resource type=\"StandardMaterial3D\"]\n[resource]\n" + more);
        write();
        EXPECT_EQ(nodes().contains("Occluder"), more.empty());
    }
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
