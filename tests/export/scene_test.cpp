#include "tests/export/export_fixture.h"

#include "export/light/encoding.h"

#include <glm/gtc/quaternion.hpp>

#include <map>
#include <set>

namespace q3kiln {
namespace {

using namespace test;
using Kind = SceneNode::Kind;

Vec3 turned(const SceneNode& node, const Vec3& vector) {
    return glm::quat(node.rotation.w, Vec3(node.rotation)) * vector;
}

/// Also checks that each edge has a triangle on both sides.
float volumeOf(const ScenePrimitive& hull) {
    std::map<std::pair<unsigned, unsigned>, int> edges;
    float volume = 0;
    for (std::size_t i = 0; i < hull.indices.size(); ++i) {
        const auto corner = [&](std::size_t step) { return hull.indices[i - i % 3 + (i + step) % 3]; };
        edges[std::minmax(corner(0), corner(1))] += corner(0) < corner(1) ? 1 : -1;
        volume += glm::dot(hull.positions[corner(0)], glm::cross(hull.positions[corner(1)], hull.positions[corner(2)]));
    }
    EXPECT_THAT(edges, testing::Each(testing::Pair(testing::_, 0)));
    return volume / 18;
}

class Nodes : public Export {
protected:
    Nodes() { options.metresPerUnit = 1; }
    void compile(const std::string& map) {
        level = game.compile(map).level;
        build();
    }
    const ScenePrimitive& shapeOf(const std::string& name) const {
        return scene.meshes.at(node(name).mesh).primitives[0];
    }
    std::string parentOf(const std::string& name) const { return scene.nodes.at(node(name).parent).name; }
    std::ptrdiff_t count(Kind kind) const { return std::ranges::count(scene.nodes, kind, &SceneNode::kind); }
    Vec3 aimOf(const std::string& name) const {
        return turned(scene.nodes[node(name).parent], turned(node(name), {0, 0, -1}));
    }
};

TEST_F(Nodes, PointEntitiesFaceAlongTheirX) {
    compile(world(room(), {{"message", "Hello"}}) + entity("item_ammo", {{"origin", "8 16 32"}, {"angle", "90"}}) +
            entity("item_ammo", {{"origin", "0 0 32"}, {"angles", "30 180 90"}}) +
            entity("shooter", {{"origin", "0 0 32"}, {"angle", "-1"}}) + light({0, 0, 64}, 200) +
            entity("func_door", {{"angle", "90"}}, box({0, 0, 0}, {8, 16, 32})));
    EXPECT_EQ(node("room").keys.text({"message"}), "Hello");
    EXPECT_EQ(node("item_ammo_1").translation, Vec3(8, 32, -16));
    EXPECT_THAT(turned(node("item_ammo_1"), {1, 0, 0}), IsNear(Vec3(0, 0, -1), 1e-5));
    EXPECT_THAT(turned(node("item_ammo_2"), {1, 0, 0}), IsNear(Vec3(-0.866, -0.5, 0), 1e-3));
    // Rolled to its right, which is Quake's +Y.
    EXPECT_THAT(turned(node("item_ammo_2"), {0, 1, 0}), IsNear(Vec3(0, 0, -1), 1e-5));
    EXPECT_THAT(turned(node("shooter_1"), {1, 0, 0}), IsNear(Vec3(0, 1, 0), 1e-5));
    EXPECT_EQ(node("light_1").keys.number({"light"}), 200);
    EXPECT_EQ(node("func_door_1").rotation, kNoRotation);
    EXPECT_TRUE(node("func_door_1").bounds.contains({8, 32, -16}));
}

TEST_F(Nodes, EditorLayersAndGroupsHoldTheirSurfacesAndEntities) {
    compile(world(room()) + playerStart() +
            entity("func_group", {{"_tb_type", "_tb_layer"}, {"_tb_name", "Props"}, {"_tb_id", "1"}}) +
            entity("func_group",
                   {{"_tb_type", "_tb_group"}, {"_tb_name", "Old crate"}, {"_tb_id", "2"}, {"_tb_layer", "1"}},
                   box({64, 64, 64}, {96, 96, 96})) +
            light({0, 0, 64}, 200, {{"_tb_group", "2"}}) +
            entity("func_door", {{"_tb_layer", "1"}}, box({-96, 0, 0}, {-64, 16, 32})));
    EXPECT_EQ(parentOf("Props"), "room");
    EXPECT_EQ(node("Props").mesh, -1);
    EXPECT_EQ(parentOf("Old crate"), "Props");
    EXPECT_EQ(shapeOf("Old crate").indices.size(), 36);
    EXPECT_EQ(parentOf("light_1"), "Old crate");
    EXPECT_EQ(parentOf("func_door_1"), "Props");
    EXPECT_EQ(parentOf("room_world"), "room");
}

TEST_F(Nodes, TheCameraStandsAtTheStart) {
    compile(world(room()) + entity("info_player_start", {{"origin", "8 16 32"}, {"angles", "30 90 0"}}));
    EXPECT_THAT(scene.camera.position, IsNear(Vec3(8, 50, -16), 1));
    EXPECT_THAT(turned({.rotation = scene.camera.rotation}, {0, 0, -1}), IsNear(Vec3(0, -0.5, -0.866), 1e-3));
}

TEST_F(Nodes, NamesGiveAnImporterNoHint) {
    level.entities.push_back({{{"targetname", "water wheel 2"}}});
    level.entities.push_back({{{"targetname", "UCX_a"}}});
    level.entities.push_back({{{"targetname", "ucx.a"}}});
    addQuad(addPage(Rgb8(8)), "leaf-alpha");
    options.engine = Engine::Godot;
    EXPECT_THAT(each(build().nodes, &SceneNode::name),
                ElementsAre("room", "room_world", "water_wheel_2_node", "UCX_a", "ucx_a_2"));
    EXPECT_EQ(scene.materials[0].name, "leaf-alpha_material");
    options.engine = Engine::Unreal;
    EXPECT_EQ(build().nodes[3].name, "node_UCX_a");
    EXPECT_EQ(scene.materials[0].name, "MMI_leaf_alpha");
}

std::string obstacleCourse() {
    const DVec3 x{60, 0, 0};
    const DVec3 y{0, 60, 0};
    const DVec3 z{0, 0, 60};
    const DVec3 at{10, 10, 10};
    std::vector<DVec3> arch;
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column)
            arch.emplace_back(column * 64 - 200, row * 64, column == 1 ? 128 : 8);
    return world(room() + box({100, 0, 0}, {110, 10, 10}, "common/clip") +
                 box({120, 0, 0}, {130, 10, 10}, "common/hint") + patch(3, arch)) +
           playerStart({-32, -32, 32}) +
           entity("func_static", {{"targetname", "wedge"}},
                  brush({{at, at + x, at + y}, {at, at + z, at + x}, {at, at + y, at + z}, {at + x, at + z, at + y}})) +
           entity("func_static", {{"targetname", "wall"}}, box({0, -90, 0}, {10, -80, 10}, "common/clip")) +
           entity("trigger_hurt", {{"targetname", "pit"}}, box({0, -64, 0}, {16, -32, 8}, "common/trigger"));
}

TEST_F(Nodes, EachSolidBrushIsAClosedHull) {
    options.collision = true;
    compile(obstacleCourse());
    EXPECT_EQ(count(Kind::Hull), 6 + 1 + 1 + 1);
    EXPECT_EQ(parentOf("UCX_room_world_06"), "room_world");
    EXPECT_EQ(shapeOf("UCX_wedge_00").positions.size(), 4);
    EXPECT_NEAR(volumeOf(shapeOf("UCX_wedge_00")), 60 * 60 * 10, 1);
    EXPECT_NEAR(volumeOf(shapeOf("UCX_wall_00")), 1000, 0.1);
    EXPECT_GT(shapeOf("COL_room_world").indices.size(), 24);
    ASSERT_EQ(node("pit").hulls.size(), 1);
    EXPECT_THAT(node("pit").hulls[0], testing::AllOf(testing::SizeIs(8), testing::Contains(Vec3(16, 8, 64))));
}

TEST_F(Nodes, CollisionFollowsTheEngine) {
    options = {.engine = Engine::Godot, .metresPerUnit = 1, .collision = true};
    compile(obstacleCourse());
    EXPECT_EQ(parentOf("wall_00-convcolonly"), "wall");
    EXPECT_EQ(node("room_world_patches-colonly").kind, Kind::Triangles);

    options.engine = Engine::Unreal;
    build();
    EXPECT_EQ(count(Kind::Triangles), 0);
    EXPECT_GT(count(Kind::Hull), 9 + 4);
    for (const SceneNode& hull : scene.nodes) {
        if (hull.kind != Kind::Hull)
            continue;
        EXPECT_THAT(hull.name, testing::StartsWith("UCX_" + scene.meshes.at(scene.nodes[hull.parent].mesh).name + '_'));
        EXPECT_GT(volumeOf(shapeOf(hull.name)), 1);
    }
}

TEST_F(Nodes, PunctualLightsMatchTheBakeWhereItIsWhite) {
    constexpr double kPi = std::numbers::pi;
    game.addShader("day", "surfaceparm sky\nq3map_sun 1 0.5 0 63.75 90 30");
    options.punctualLights = true;
    options.metresPerUnit = 0.5;
    compile(world(room({.ceiling = "day"})) + playerStart() + light({0, 0, 64}, 85, {{"_color", "255 127.5 0"}}) +
            light({0, 0, 80}, 85, {{"target", "spot"}, {"radius", "48"}, {"angle", "40"}}) +
            entity("info_null", {{"targetname", "spot"}, {"origin", "64 0 80"}}) +
            light({0, 0, 96}, 320, {{"spawnflags", "1"}}) + light({0, 0, 112}, -50));
    EXPECT_EQ(count(Kind::Light), 4);
    // 85 * 7500 / 100^2 = 255 / 4
    const PunctualLight point = node("light_1_light").light.value();
    EXPECT_NEAR(point.intensity, kPi * 50 * 50, 0.1);
    EXPECT_THAT(point.colour, IsNear(Vec3(1, 0.214, 0), 1e-3));
    EXPECT_NEAR(node("light_2_light").light->outerAngle, kPi / 4, 1e-5);
    EXPECT_THAT(aimOf("light_2_light"), IsNear(Vec3(1, 0, 0), 1e-5));
    EXPECT_NEAR(node("light_3_light").light->range, 150, 1e-3);
    EXPECT_NEAR(node("sun").light->intensity, kPi, 1e-4);
    EXPECT_THAT(aimOf("sun"), IsNear(Vec3(0, -0.5, 0.866), 1e-3));
    EXPECT_THAT(files()[0].bytes, HasSubstr("\"outerConeAngle\""));
}

class Sky : public Export {
protected:
    const SkyFace& face(std::string_view name) const {
        return *std::ranges::find(scene.sky.value().faces, name, &SkyFace::name);
    }
};

TEST_F(Sky, AFarBoxIsPassedOnWithItsOrientation) {
    int shade = 0;
    for (const std::string side : {"rt", "lf", "bk", "ft", "up", "dn"}) {
        Image picture(8, 8, Rgba8(shade += 40, 0, 0, 255));
        picture.at(0, 0).g = 255;
        game.addTexture("env_" + side, picture);
    }
    game.addShader("small", "surfaceparm sky");
    game.addShader("day", "surfaceparm sky\nskyparms textures/env - -");
    addQuad(kNoLightmap, "small");
    addQuad(kNoLightmap, "day").vertices[2].position *= 2;
    options.engine = Engine::Three;
    EXPECT_EQ(build().sky.value().shader, "textures/day");
    EXPECT_EQ(scene.images[face("-z").image].path, "art/sky_nz.png");
    EXPECT_EQ(image(face("-z").image).at(0, 0), Rgba8(120, 255, 0, 255));
    EXPECT_EQ(face("-z").direction({0, 0}), Vec3(-1, 1, -1));
    EXPECT_EQ(face("+y").direction({0, 0}), Vec3(-1, 1, -1));
    EXPECT_EQ(face("-y").direction({0, 0}), Vec3(1, -1, -1));
    const Image panorama = image(scene.sky->panorama);
    EXPECT_EQ(bilinear(panorama, {0.5, 0.5}), Vec3(40, 0, 0));
    EXPECT_EQ(bilinear(panorama, {0.75, 0.5}), Vec3(160, 0, 0));
    EXPECT_EQ(bilinear(panorama, {0.5, 0}), Vec3(200, 0, 0));
    options.sky = false;
    EXPECT_FALSE(build().sky);
}

TEST_F(Sky, CloudsAreDrawnIntoABox) {
    game.addTexture("sky/px", Image(2, 2, Rgba8{0, 0, 100, 255}));
    game.addShader("clouds", "surfaceparm sky\nskyparms - 512 -\n{\nmap textures/test/grey.tga\n}\n"
                             "{\nmap textures/sky/px.tga\nblendFunc add\n}");
    addQuad(kNoLightmap, "clouds");
    addQuad(kNoLightmap, "sky/px");
    build();
    EXPECT_EQ(scene.images.at(face("+x").image).path, "art/sky_px.png");
    EXPECT_EQ(scene.images.at(scene.materials.at(0).baseImage).path, "art/sky_px-2.png");
    EXPECT_EQ(image(face("+y").image).at(99, 99), Rgba8(128, 128, 228, 255));
    EXPECT_THAT(scene.sky->colour, IsNear(decoded(Vec3(128, 128, 228) / 255.0F), 1e-3));
    EXPECT_EQ(scene.sky->panorama, -1);
}

class Preview : public Export {
protected:
    Preview() { options = {.preview = true, .metresPerUnit = 1}; }

    /// What a viewer shows from above at a point of the floor, in levels of 255.
    float shownAt(const Vec2& point) const {
        for (const ScenePrimitive& part : scene.meshes.at(0).primitives) {
            for (std::size_t i = 0; i < part.indices.size(); i += 3) {
                Vec3 weights;
                Vec3 light;
                for (int k = 0; k < 3; ++k) {
                    const auto edge = [&](int step) {
                        return part.positions[part.indices[i + (k + step) % 3]] - Vec3(point.x, 16, -point.y);
                    };
                    weights[k] = glm::cross(edge(1), edge(2)).y;
                    light[k] = part.colours[part.indices[i + k]].r / 65535.0F;
                }
                if (largest(-weights) > 0)
                    continue;
                const float texel = srgbToLinear(image(scene.materials[part.material].baseImage).at(0, 0).r / 255.0F);
                return 255 * linearToSrgb(texel * glm::dot(weights, light) / glm::dot(weights, Vec3(1)));
            }
        }
        return -1;
    }

    void addSpotOfLight() {
        addQuad(addPage(Rgb8(16), {32, 32}));
        for (int y = 8; y < 16; ++y)
            std::fill_n(&level.lightmaps[0].at(8, y), 8, Rgba8{112, 112, 112, 255});
    }
};

TEST_F(Preview, VerticesFollowTheLightmap) {
    addSpotOfLight();
    build();
    EXPECT_NEAR(shownAt({24, 24}), 128, 2);
    EXPECT_NEAR(shownAt({36, 24}), 32, 4);
    EXPECT_NEAR(shownAt({60, 60}), 32, 2);
    EXPECT_LT(primitive().indices.size() / 3, 32 * 32);
    EXPECT_EQ(node("start").kind, SceneNode::Kind::Camera);
    EXPECT_THAT(files()[0].bytes, testing::AllOf(HasSubstr("KHR_materials_unlit"), Not(HasSubstr("TEXCOORD_1"))));
}

TEST_F(Preview, OverbrightLightBrightensTheTexture) {
    addSpotOfLight();
    options.range = LightRange::Overbright;
    build();
    EXPECT_NEAR(shownAt({24, 24}), 128 * 112 * 4 / 255.0, 3);
    EXPECT_NEAR(shownAt({60, 60}), 32, 2);
}

TEST_F(Preview, EvenLightCutsNothingAndACutLeavesNoCrack) {
    addQuad(addPage(Rgb8(16)));
    EXPECT_EQ(build().meshes[0].primitives[0].indices.size(), 6);

    for (Vertex& vertex : addQuad(addPage(Rgb8(0)), "test/white").vertices)
        vertex.position.x += 64;
    level.lightmaps[1].at(0, 40) = Rgba8{255};
    build();
    const auto onSeam = [](const ScenePrimitive& part) {
        std::set<float> places;
        for (const Vec3& position : part.positions)
            if (position.x == 64)
                places.insert(position.z);
        return places;
    };
    EXPECT_GT(onSeam(primitive(1)).size(), 4);
    EXPECT_EQ(onSeam(primitive(0)), onSeam(primitive(1)));
}

} // namespace
} // namespace q3kiln
