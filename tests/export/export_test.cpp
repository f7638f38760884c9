#include "tests/export/export_fixture.h"

#include "core/parallel.h"
#include "export/geometry/optimise.h"
#include "export/scene/names.h"

#include <bit>
#include <random>

namespace q3kiln {
namespace {

TEST_F(Export, TurnsZUpIntoYUpAndKeepsFrontFaces) {
    addQuad().vertices[0].normal = Vec3(0);
    options.metresPerUnit = 0.5;
    build();
    const ScenePrimitive& floor = primitive();
    EXPECT_EQ(floor.positions[2], Vec3(32, 8, -32));
    EXPECT_THAT(floor.normals, testing::Each(Vec3(0, 1, 0)));
    const auto corner = [&](int i) { return floor.positions[floor.indices[i]]; };
    EXPECT_GT(glm::cross(corner(1) - corner(0), corner(2) - corner(0)).y, 0);
}

TEST_F(Export, KeepsThePagesTopAtTheTop) {
    addQuad(addPage(Rgb8(0)));
    std::fill_n(level.lightmaps[0].pixels.begin(), 128 * 64, Rgba8{255});
    build();
    EXPECT_EQ(lightAt(primitive(), 0), Vec3(255));
    EXPECT_EQ(lightAt(primitive(), 3), Vec3(0));
    EXPECT_LT(primitive().lightmapUvs[0].y, primitive().lightmapUvs[3].y);
}

TEST_F(Export, PagesOfAnySizeShowTheSameLightUpToTheirEdges) {
    std::mt19937 random(1);
    options.overbrightBits = 0;
    for (const IVec2& size : {IVec2(128, 128), IVec2(256, 128), IVec2(37, 90), IVec2(1, 1)}) {
        level.lightmaps.clear();
        for (int page = 0; page < 4; ++page) {
            for (Rgba8& texel : level.lightmaps[addPage(Rgb8(0), size)].pixels)
                texel = Rgba8(random(), random(), random(), 255);
            if (level.surfaces.size() < 4)
                addQuad(page);
        }
        build();
        const Image tile = tileOf(primitive());
        EXPECT_TRUE(std::has_single_bit<unsigned>(tile.width) && std::has_single_bit<unsigned>(tile.height));
        for (int sample = 0; sample < 4 * 17; ++sample) {
            const int page = sample % 4;
            const int step = sample / 4;
            const float t = static_cast<float>(step) / 16;
            const Vec2 uv = glm::mix(primitive().lightmapUvs[page * 4], primitive().lightmapUvs[page * 4 + 2], t);
            EXPECT_LT(glm::distance(bilinear(tile, uv), bilinear(level.lightmaps[page], Vec2(t))), 0.5F);
        }
    }
}

TEST_F(Export, AnEvenlyLitLevelHasOneColourInAllOfItsAtlas) {
    for (int page = 0; page < 3; ++page)
        addQuad(addPage({10, 20, 30}, {100, 60}));
    build();
    const Image tile = tileOf(primitive());
    ASSERT_GT(tile.pixels.size(), 4U * 100 * 60);
    EXPECT_THAT(tile.pixels, testing::Each(Rgba8(lightAt(primitive(), 0), 255)));
}

TEST_F(Export, PagesThatNeedNoGutterPackWithNoGap) {
    for (int page = 0; page < 16; ++page) {
        for (Vertex& vertex : addQuad(addPage(Rgb8(page))).vertices)
            vertex.lightmapUv[0] = (vertex.lightmapUv[0] * 127.0F + 0.5F) / 128.0F;
    }
    addPage(Rgb8(0));
    build();
    EXPECT_EQ(image(0).pixels.size(), 512 * 512);
    for (int vertex = 0; vertex < 64; ++vertex)
        EXPECT_EQ(lightAt(primitive(), vertex), Vec3(vertex - vertex % 4));
}

TEST_F(Export, SpillsIntoLaterTilesWithEveryCornerStrictlyInside) {
    addQuad(addPage({10, 0, 0}));
    addModel({{{"classname", "func_door"}}});
    addQuad(addPage({0, 20, 0}));
    options.maxAtlasSize = 128;
    options.baseTextures = false;
    build("1010_cool");
    EXPECT_THAT(each(scene.images, &SceneFile::path), ElementsAre("T_bsplightmap_1010.png", "T_bsplightmap_1011.png"));
    EXPECT_THAT(game.messages(), HasSubstr("tiles 1010 to 1011, which may collide"));
    for (int model = 0; model < 2; ++model) {
        const ScenePrimitive& part = scene.meshes.at(model).primitives.at(0);
        const Vec2 offset = scene.materials[part.material].tile == 0 ? Vec2(9, 0) : Vec2(0, -1);
        for (int vertex = 0; vertex < 4; ++vertex) {
            const Vec2 inside = part.lightmapUvs[vertex] - offset;
            EXPECT_TRUE(inside.x > 0 && inside.x < 1 && inside.y > 0 && inside.y < 1);
            EXPECT_EQ(lightAt(part, vertex), model == 0 ? Vec3(40, 0, 0) : Vec3(0, 80, 0));
        }
    }
}

TEST_F(Export, APageLargerThanTheAtlasStaysWhole) {
    addQuad(addPage(Rgb8(8)));
    options.maxAtlasSize = 64;
    build();
    EXPECT_EQ(image(0).width, 128);
    EXPECT_THAT(game.messages(), HasSubstr("do not fit an atlas of 64"));
}

TEST_F(Export, NamesTheTileAfterTheLevel) {
    addQuad(addPage(Rgb8(8)));
    EXPECT_EQ(build("1002_cool").images[0].path, "T_bsplightmap_1002.png");
    EXPECT_EQ(glm::floor(primitive().lightmapUvs[2]), Vec2(1, 0));
    EXPECT_EQ(build("1024x768").images[0].path, "1024x768_lightmap_1001.png");
    EXPECT_EQ(build("../up").images[0].path, ".._up_lightmap_1001.png");
    options.udimTile = 1023;
    EXPECT_EQ(build().images[0].path, "room_lightmap_1023.png");
    EXPECT_EQ(glm::floor(primitive().lightmapUvs[2]), Vec2(2, -2));
}

TEST_F(Export, TheAtlasTakesTheNameAndSizeAsked) {
    addQuad(addPage({10, 0, 0}));
    options = {.atlasName = "LM", .atlasSize = 512};
    EXPECT_EQ(build("1002_cool").images[0].path, "LM_1002.png");
    EXPECT_EQ(IVec2(image(0).width, image(0).height), IVec2(512));
    EXPECT_EQ(lightAt(primitive(), 2), Vec3(40, 0, 0));

    addQuad(addPage({0, 10, 0}));
    options = {.udim = false, .atlasSize = 128, .baseTextures = false};
    EXPECT_THAT(each(build("1002_a").images, &SceneFile::path),
                ElementsAre("1002_a_lightmap.png", "1002_a_lightmap-2.png"));
    EXPECT_EQ(glm::floor(primitive(1).lightmapUvs[2]), Vec2(0));
}

TEST_F(Export, ClampsByHueOrLeavesHeadroom) {
    addQuad(addPage({100, 40, 20}));
    build();
    EXPECT_EQ(lightAt(primitive(), 0), Vec3(255, 102, 51));
    EXPECT_EQ(scene.materials[0].gain.linear, 1);
    options.range = LightRange::Overbright;
    build();
    EXPECT_EQ(lightAt(primitive(), 0), Vec3(200, 80, 40));
    EXPECT_NEAR(scene.materials[0].gain.linear, 4.595, 0.001);
    options.overbrightBits = 0;
    build();
    EXPECT_EQ(lightAt(primitive(), 0), Vec3(100, 40, 20));
    EXPECT_EQ(scene.materials[0].gain.linear, 1);
}

TEST_F(Export, OnlyVertexLitSurfacesHaveColours) {
    addQuad(0).type = SurfaceType::Soup;
    addQuad(addPage(Rgb8(8)));
    options.materialPattern = "MMI_{name}";
    build();
    EXPECT_THAT(each(scene.materials, &SceneMaterial::name), ElementsAre("MMI_test_grey", "MMI_test_grey_vertexlit"));
    EXPECT_TRUE(primitive(0).colours.empty());
    EXPECT_TRUE(primitive(1).lightmapUvs.empty());
    EXPECT_NEAR(primitive(1).colours.at(0).r, 0.21586 * 65535, 1); // sRGB 128
    EXPECT_EQ(primitive(1).colours.at(0).a, 65535);
}

TEST_F(Export, ALevelThatWasNeverLitIsFullBright) {
    for (Vertex& vertex : addQuad().vertices)
        vertex.colour[0] = Rgba8{0};
    const std::string json = files()[0].bytes;
    EXPECT_THAT(json, HasSubstr("KHR_materials_unlit"));
    EXPECT_THAT(json, Not(HasSubstr("COLOR_0")));
    EXPECT_THAT(json, Not(HasSubstr("MOZ_lightmap")));
    EXPECT_THAT(game.messages(), HasSubstr("has not been lit"));
}

TEST_F(Export, LeavesOutWhatTheGameHidesAndWhatThePatternsName) {
    addQuad();
    addQuad(kNoLightmap, "test/sky", surface_flags::kSky);
    addQuad(kNoLightmap, "common/caulk");
    addQuad(kNoLightmap, "test/White");
    addModel({{{"classname", "trigger_hurt"}}});
    addQuad();
    options.dropTextures = {"*/wh?te"};
    options.materialPattern = "{path}|{base}";
    EXPECT_THAT(each(build().materials, &SceneMaterial::name), ElementsAre("test/grey|grey_vertexlit"));
    EXPECT_EQ(scene.meshes.size(), 1);

    options.dropTextures = {"textures/test/*"};
    EXPECT_EQ(files().size(), 1);
    EXPECT_THAT(game.messages(), HasSubstr("the scene is empty"));
}

TEST_F(Export, BrushEntitiesStandAtTheirOrigins) {
    addModel({{{"classname", "func_rotating"}, {"origin", "10 20 30"}, {"targetname", "fan"}}});
    addQuad();
    addModel({{{"classname", "func_door"}}});
    addQuad();
    options.metresPerUnit = 1;
    EXPECT_THAT(each(build().nodes, &SceneNode::name), ElementsAre("room", "fan", "func_door_2"));
    EXPECT_EQ(scene.nodes[1].translation, Vec3(10, 30, -20));
    EXPECT_EQ(scene.meshes.at(scene.nodes[1].mesh).primitives[0].positions[0], Vec3(0, 16, 0));
}

TEST_F(Export, PatchesFollowTheirCurve) {
    Surface& arch = addQuad();
    arch = {.type = SurfaceType::Patch, .patchSize = {3, 3}};
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column)
            arch.vertices.push_back({.position = {column * 64, row * 64, column == 1 ? 128 : 0}});
    }
    options.metresPerUnit = 1;
    build();
    EXPECT_GT(primitive().positions.size(), 9);
    for (const Vec3& point : primitive().positions)
        EXPECT_NEAR(point.y, 2 * point.x * (1 - point.x / 128), 0.01);
}

TEST_F(Export, TextureUvsLoseWholeRepeatsOnly) {
    for (Vertex& vertex : addQuad().vertices)
        vertex.st += Vec2(500.25F, -300);
    build();
    EXPECT_EQ(primitive().textureUvs[2], Vec2(1.25F, 1));
}

TEST_F(Export, PassesPngThroughAndConvertsTga) {
    const Image red(4, 2, Rgba8{200, 0, 0, 100});
    const std::string png = encodePng(red);
    constexpr std::size_t kAfterHeader = 33;
    const std::string gamma("\0\0\0\4gAMA\0\0\xb1\x8f\x0b\xfc\x61\x05", 16);
    const std::string marked = std::string(png).insert(kAfterHeader, "\0\0\0\0noTe\0\0\0\0", 12);
    game.add("textures/a.png", std::string(marked).insert(kAfterHeader, gamma));
    game.add("textures/b.tga", encodeTga(red));
    game.add("textures/c.png", png.substr(0, 40));
    for (const char* name : {"a", "b", "c", "d"})
        addQuad(kNoLightmap, name);
    EXPECT_THAT(each(build().images, &SceneFile::path), ElementsAre("art/a.png", "art/b.png"));
    EXPECT_EQ(scene.images[0].bytes, marked);
    EXPECT_EQ(scene.images[1].bytes, png);
    EXPECT_THAT(game.messages(), HasSubstr("for want of an image: c, d;"));
}

TEST_F(Export, TextureFilesHaveSafeNames) {
    for (const char* name : {"a/b", "a_b", "v1.2", "wall_1024"}) {
        game.addTexture(name, Image(2, 2));
        addQuad(kNoLightmap, name);
    }
    EXPECT_THAT(each(build().images, &SceneFile::path),
                ElementsAre("art/a_b.png", "art/a_b-2.png", "art/v1_2.png", "art/wall_1024_tex.png"));
    EXPECT_EQ(textureFileStem("../..\\c:x"), "______c_x");
    EXPECT_EQ(textureFileStem("textures/NUL"), "nul_tex");
    EXPECT_EQ(textureFileStem("wall.1001"), "wall_1001_tex");
}

TEST_F(Export, MaterialsFollowTheirShaders) {
    game.addTexture("fire", Image(2, 2, Rgba8{102, 51, 0, 255}));
    game.addShader("flame", "{\nmap textures/fire.tga\nblendFunc add\n}");
    game.addShader("grate", "cull none\n{\nmap textures/test/grey.tga\nalphaFunc GE128\nrgbGen vertex\n}");
    addQuad(kNoLightmap, "flame");
    addQuad(kNoLightmap, "grate");
    build();
    EXPECT_EQ(image(scene.materials[0].baseImage).at(0, 0), Rgba8(255, 127, 0, 102));
    EXPECT_TRUE(primitive(0).colours.empty());
    const std::string json = files()[0].bytes;
    for (const char* text : {"\"BLEND\"", "\"MASK\"", "\"doubleSided\": true", "emissiveTexture"})
        EXPECT_THAT(json, HasSubstr(text));
}

TEST_F(Export, AStageAddedAfterTheLightGlows) {
    game.addTexture("bulb", Image(2, 2, Rgba8{100, 50, 0, 255}));
    const std::string lit = "{\nmap $lightmap\n}\n{\nmap textures/test/grey.tga\nblendFunc filter\n}\n";
    game.addShader("lamp", "q3map_surfacelight 500\n" + lit + "{\nmap textures/bulb.tga\nblendFunc add\n}");
    game.addShader("pulse", lit + "{\nmap textures/bulb.tga\nblendFunc add\nrgbGen wave sin 0.5 0.5 0 1\n}");
    addQuad(addPage(Rgb8(8)), "lamp");
    addQuad(0, "pulse");
    build();
    EXPECT_EQ(scene.images.at(scene.materials[0].glowImage).path, "art/bulb.png");
    EXPECT_EQ(scene.materials[0].surfaceLight, 500);
    EXPECT_EQ(image(scene.materials[1].glowImage).at(0, 0), Rgba8(50, 25, 0, 255));
    EXPECT_EQ(image(scene.materials[1].baseImage).at(0, 0), Rgba8(128, 128, 128, 255));
    EXPECT_THAT(files()[0].bytes, HasSubstr("emissiveTexture"));
}

TEST_F(Export, WhatShowsThroughTheBaseImageIsDrawnIntoIt) {
    Image grate(2, 1, Rgba8{0, 200, 0, 255});
    grate.at(1, 0).a = 0;
    game.addTexture("grate", grate);
    game.addShader("vent", "{\nmap textures/test/white.tga\nrgbGen const ( 1 0 0 )\n}\n"
                           "{\nmap textures/grate.tga\nblendFunc blend\n}\n{\nmap $lightmap\nblendFunc filter\n}");
    addQuad(addPage(Rgb8(8)), "vent");
    build();
    const Image base = image(scene.materials[0].baseImage);
    EXPECT_THAT(bilinear(base, {0.25, 0.5}), IsNear(Vec3(0, 200, 0), 4));
    EXPECT_THAT(bilinear(base, {0.75, 0.5}), IsNear(Vec3(255, 0, 0), 4));
    EXPECT_EQ(scene.materials[0].glowImage, -1);
}

TEST_F(Export, StagesWithNoImageGiveTheirColour) {
    game.addShader("paint", "{\nmap $whiteimage\nrgbGen const ( 1 0.2 0 )\n}\n{\nmap $lightmap\nblendFunc filter\n}");
    addQuad(addPage(Rgb8(8)), "paint");
    EXPECT_EQ(image(build().materials.at(0).baseImage).at(0, 0), Rgba8(255, 51, 0, 255));
    EXPECT_THAT(game.messages(), Not(HasSubstr("paint")));
}

TEST_F(Export, ALightmapStageTakesVertexLightWhereThereIsNoLightmap) {
    game.addShader("prop", "{\nmap textures/test/grey.tga\n}\n{\nmap $lightmap\nblendFunc filter\n}");
    addQuad(kNoLightmap, "prop");
    EXPECT_EQ(build().materials.at(0).light, SceneMaterial::Light::Vertex);
    EXPECT_EQ(scene.materials[0].name, "prop_vertexlit");
    EXPECT_EQ(primitive().colours.size(), 4U);
}

TEST_F(Export, AMaterialsNameDoesNotDependOnTheOthers) {
    addQuad();
    EXPECT_EQ(build().materials.at(0).name, "test_grey_vertexlit");
    addQuad(addPage(Rgb8(8)), "test/white");
    addQuad(addPage(Rgb8(8)));
    options.maxAtlasSize = 128;
    EXPECT_THAT(each(build().materials, &SceneMaterial::name), testing::Contains("test_grey_vertexlit"));
    EXPECT_THAT(each(scene.materials, &SceneMaterial::name), testing::Contains(testing::EndsWith("_tile2")));
}

TEST_F(Export, FogIsAHalfClearSheetOfItsColour) {
    game.addShader("mist", "surfaceparm fog\nfogparms ( 0 0.5 0 ) 500");
    addQuad(kNoLightmap, "mist");
    const SceneMaterial& mist = build().materials.at(0);
    EXPECT_LT(glm::distance(mist.fog.value(), Vec4(0, 0.214F, 0, 0.5F)), 0.001F);
    EXPECT_EQ(mist.blend, Appearance::Blend::Alpha);
    EXPECT_THAT(game.messages(), Not(HasSubstr("mist")));
}

TEST_F(Export, TextThatIsNotUtf8StaysText) {
    addModel({{{"classname", "func_door"}, {"targetname", "t\xfcr"}, {"k\xe9y", "\"\n"}}});
    addQuad(kNoLightmap, "caf\xe9");
    const std::string json = files()[0].bytes;
    for (const char* text : {"\"t\uFFFDr\"", "\"caf\uFFFD_vertexlit\"", "\"k\uFFFDy\": \"\\\"\\n\""})
        EXPECT_THAT(json, HasSubstr(text));
}

TEST_F(Export, AGltfNamesItsFilesAndAGlbHoldsThem) {
    addQuad(addPage(Rgb8(8)));
    const std::vector<OutputFile> loose = files("out/my #1.gltf");
    ASSERT_EQ(loose.size(), 4);
    EXPECT_EQ(loose[1].path, "out/my #1.bin");
    EXPECT_EQ(loose[2].path, "out/room_lightmap_1001.png");
    EXPECT_EQ(loose[3].path, "out/my #1_textures/test_grey.png");
    for (const char* text : {"\"my%20%231.bin\"", "\"my%20%231_textures/test_grey.png\"", "\"texCoord\": 1"})
        EXPECT_THAT(loose[0].bytes, HasSubstr(text));

    const std::vector<OutputFile> packed = files("room.GLB");
    ASSERT_EQ(packed.size(), 1);
    EXPECT_THAT(packed[0].bytes, testing::StartsWith("glTF"));
    for (std::size_t i = 1; i < loose.size(); ++i)
        EXPECT_THAT(packed[0].bytes, HasSubstr(loose[i].bytes));
}

TEST_F(Export, LargeMeshesHaveWideIndices) {
    const auto addTriangle = [surface = &addQuad()] {
        for (int corner = 0; corner < 3; ++corner)
            surface->indices.push_back(
                appended(surface->vertices, {.position = {surface->vertices.size(), corner, 0}}));
    };
    level.surfaces[0].indices.clear();
    while (level.surfaces[0].indices.size() < 65535)
        addTriangle();
    EXPECT_THAT(files()[0].bytes, Not(HasSubstr("\"componentType\": 5125")));
    addTriangle();
    EXPECT_THAT(files()[0].bytes, HasSubstr("\"componentType\": 5125"));
}

TEST_F(Export, WeldsWhatIsEqualInEveryAttribute) {
    addQuad();
    for (Vertex& vertex : addQuad().vertices) {
        vertex.position.x += 64;
        vertex.st.x = 1 - vertex.st.x;
    }
    level.surfaces[1].vertices[0].normal = {1, 0, 0};
    build();
    optimiseMeshes(scene.meshes);
    EXPECT_EQ(primitive().positions.size(), 7);
    ASSERT_EQ(primitive().indices.size(), 12);
    for (std::size_t i = 0; i < 12; i += 3) {
        const auto corner = [&](std::size_t k) {
            return primitive().positions.at(primitive().indices[i + k]) / 0.0254F;
        };
        EXPECT_THAT(glm::cross(corner(1) - corner(0), corner(2) - corner(0)), IsNear(Vec3(0, 4096, 0), 0.1));
    }
}

TEST_F(Export, OrdersTrianglesForTheVertexCache) {
    constexpr int kSide = 24;
    for (int cell = 0; cell < kSide * kSide; ++cell) {
        const int scattered = cell * 211 % (kSide * kSide);
        for (Vertex& vertex : addQuad().vertices) {
            vertex.position += 64.0F * Vec3(IVec3(scattered % kSide, scattered / kSide, 0));
            vertex.st = Vec2(0);
        }
    }
    build();
    optimiseMeshes(scene.meshes);
    EXPECT_EQ(primitive().positions.size(), (kSide + 1) * (kSide + 1));
    std::vector<std::uint32_t> misses;
    for (const std::uint32_t index : primitive().indices)
        if (std::find(misses.end() - std::min<std::ptrdiff_t>(std::ssize(misses), 16), misses.end(), index) ==
            misses.end())
            misses.push_back(index);
    EXPECT_LT(misses.size(), 2 * kSide * kSide); // unordered, there are four for each quad
}

TEST_F(Export, GivesTheSameBytesOnAnyNumberOfThreads) {
    for (int page = 0; page < 9; ++page)
        addQuad(addPage(Rgb8(page)), page % 2 == 0 ? "test/grey" : "test/white");
    level.lightmaps[0].at(9, 9) = Rgba8{255};
    for (const ExportOptions& form : {ExportOptions{}, {.preview = true}, {.range = LightRange::Hdr}}) {
        options = form;
        std::string one;
        std::string many;
        withThreads(1, [&] { one = files("a.glb")[0].bytes; });
        withThreads(4, [&] { many = files("a.glb")[0].bytes; });
        EXPECT_TRUE(one == many);
    }
}

TEST_F(Export, RefusesBadOptions) {
    const auto refuses = [&](const ExportOptions& bad, const char* text, const char* target = "a.gltf") {
        options = bad;
        EXPECT_THAT([&] { files(target); }, testing::ThrowsMessage<Error>(HasSubstr(text)));
    };
    refuses({}, ".gltf or .glb", "a.obj");
    refuses({.overbrightBits = -1}, "overbright bits");
    refuses({.udimTile = 1000}, "not a UDIM tile");
    refuses({.metresPerUnit = 0}, "the scale is 0");
    refuses({.maxAtlasSize = 1000}, "power of two");
    refuses({.atlasSize = 100}, "power of two");
    refuses({.atlasName = "../lm"}, "with no folder");
    refuses({.atlasName = "lm.PNG"}, "no extension");
    refuses({.udim = false, .udimTile = 1002}, "leave one out");
    refuses({.engine = Engine::Godot}, "not a .glb", "a.glb");
    refuses({.engine = Engine::Unreal, .udim = false}, "by its tile number");
    refuses({.engine = Engine::Three, .preview = true}, "second UV set");
    refuses({.preview = true, .range = LightRange::Hdr}, "use overbright");
    refuses({.materialPattern = "M_{nme}"}, "material pattern");
}

TEST_F(Export, StylesAreAddedToTheirOwnSurfaceAlone) {
    options.overbrightBits = 0;
    const int steady = addPage({10, 20, 30});
    const auto addStyled = [&](const std::vector<Rgb8>& colours) {
        Surface& quad = addQuad(steady);
        for (std::size_t layer = 1; layer <= colours.size(); ++layer) {
            quad.styles[layer] = static_cast<std::uint8_t>(layer);
            quad.lightmap[layer] = addPage(colours[layer - 1]);
            for (Vertex& vertex : quad.vertices)
                vertex.lightmapUv[layer] = vertex.lightmapUv[0];
        }
    };
    // All three share their steady texels.
    addStyled({{40, 0, 0}, {0, 5, 0}});
    addStyled({});
    addStyled({{250, 0, 0}, {250, 0, 0}});
    build();
    EXPECT_EQ(lightAt(primitive(), 0), Vec3(50, 25, 30));
    EXPECT_EQ(lightAt(primitive(), 4), Vec3(10, 20, 30));
    EXPECT_EQ(lightAt(primitive(), 8), Vec3(255, 10, 15));
}

TEST_F(Export, AStyleKeepsItsDetailOverASteadySlotOfOneTexel) {
    options.overbrightBits = 0;
    Surface& quad = addQuad(addPage(Rgb8(0)));
    quad.styles[1] = 7;
    quad.lightmap[1] = addPage(Rgb8(0));
    level.lightmaps[0].at(0, 0) = {9, 9, 9, 255};
    std::fill_n(level.lightmaps[1].pixels.begin(), 128 * 64, Rgba8{100, 100, 100, 255});
    for (Vertex& vertex : quad.vertices)
        vertex.lightmapUv = {Vec2(0.5F / 128), vertex.st};
    build();
    EXPECT_EQ(lightAt(primitive(), 0), Vec3(109));
    EXPECT_EQ(lightAt(primitive(), 3), Vec3(9));
}

TEST_F(Export, StylesAreAddedToVertexLight) {
    Surface& quad = addQuad();
    const auto steady = build().meshes.at(0).primitives.at(0).colours;
    quad.styles[1] = 3;
    for (Vertex& vertex : quad.vertices)
        vertex.colour = {Rgba8{12}, Rgba8{20}, Rgba8{99}, Rgba8{99}};
    EXPECT_EQ(build().meshes.at(0).primitives.at(0).colours, steady);
}

TEST_F(Export, ClonesShareAMesh) {
    options.metresPerUnit = 1;
    addModel({{{"classname", "func_static"}}});
    addQuad();
    level.entities.push_back({{{"classname", "func_static"}, {"model", "*1"}, {"origin", "64 0 0"}}});
    build();
    ASSERT_EQ(scene.nodes.size(), 3U);
    EXPECT_EQ(scene.meshes.size(), 1U);
    EXPECT_EQ(scene.nodes[2].mesh, 0);
    EXPECT_EQ(scene.nodes[2].translation, Vec3(64, 0, 0));
}

} // namespace
} // namespace q3kiln
