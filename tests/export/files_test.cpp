#include "tests/export/export_fixture.h"

#include "bsp/level/level_queries.h"
#include "export/engine_files.h"

#include <nlohmann/json.hpp>
#include <tinyexr.h>

#include <cstring>

namespace q3kiln {
namespace {

using Json = nlohmann::json;

template <class T>
T valueAt(const std::string& bytes, std::size_t offset) {
    T value{};
    std::memcpy(&value, bytes.substr(offset, sizeof value).data(), sizeof value);
    return value;
}

Vec3 vectorOf(const Json& numbers) {
    return {numbers.at(0).get<float>(), numbers.at(1).get<float>(), numbers.at(2).get<float>()};
}

/// Reads an export as an importer would.
class Files : public Export {
protected:
    void write(const Lighting* lighting = nullptr) {
        written = exportLevel(level, "room", "out/room.gltf", game.assets(), options, game.diagnostics, lighting);
        gltf = Json::parse(written[0].bytes);
        own = gltf["scenes"][0]["extras"]["q3kiln"];
    }

    const std::string& file(const std::string& name) const {
        return written.at(std::ranges::find(written, pathFromText("out/" + name), &OutputFile::path) - written.begin())
            .bytes;
    }

    template <class T>
    T attribute(const char* name, std::size_t vertex, int part = 0) {
        const int accessor = gltf["meshes"][0]["primitives"][part]["attributes"][name];
        const Json& view = gltf["bufferViews"][gltf["accessors"][accessor]["bufferView"].get<int>()];
        return valueAt<T>(file("room.bin"), view.value("byteOffset", 0) + vertex * sizeof(T));
    }

    Vec3 exrAtFirstVertex() {
        const std::string& exr = file(own["lightmaps"]["light"]["tiles"][0]["file"]);
        float* pixels = nullptr;
        IVec2 size{0};
        if (LoadEXRFromMemory(&pixels, &size.x, &size.y, reinterpret_cast<const unsigned char*>(exr.data()), exr.size(),
                              nullptr) != TINYEXR_SUCCESS)
            return Vec3(-1);
        const IVec2 at(attribute<Vec2>("TEXCOORD_1", 0) * Vec2(size));
        const float* texel = &pixels[4 * (at.y * size.x + at.x)];
        const Vec3 light(texel[0], texel[1], texel[2]);
        std::free(pixels);
        return light;
    }

    /// 3 x 2 x 2 points from (64, -64, 0), all in walls.
    void addGrid() {
        level.models[0].bounds = {{10, -70, 0}, {200, 10, 130}};
        level.grid.resize(12);
    }

    void light(const IVec3& cell, const Rgb8& ambient, const Rgb8& directed = Rgb8(0), const Vec3& way = {0, 0, 1}) {
        GridPoint& point = level.grid.at(gridLayout(level).index(cell));
        point.ambient[0] = ambient;
        point.directed[0] = directed;
        setGridDirection(point, way);
    }

    /// By the manual's formula, from both containers.
    Rgba8 gridTexel(const char* field, const Vec3& mapPoint) {
        const Json& grid = own["lightgrid"];
        const Vec3 metres = Vec3(mapPoint.x, mapPoint.z, -mapPoint.y) * own["scale"].get<float>();
        const IVec3 cell(glm::round((metres - vectorOf(grid["origin"])) / vectorOf(grid["spacing"])));
        const IVec3 size(vectorOf(grid["size"]));
        const int slice = grid["firstSlice"][field].get<int>() + cell.y;
        const int columns = grid["columns"];
        const std::string& ktx = file(grid["ktx2"]["file"]);
        const auto texel =
            valueAt<Rgba8>(ktx, valueAt<std::uint64_t>(ktx, 80) + 4 * (cell.x + size.x * (cell.z + size.y * slice)));
        const Image sheet = decodeImage(file(grid["png"]["file"]), "grid");
        EXPECT_EQ(sheet.at(slice % columns * size.x + cell.x, slice / columns * size.y + cell.z),
                  Rgba8(Rgb8(texel), 255));
        return texel;
    }

    std::vector<OutputFile> written;
    Json gltf;
    Json own;
};

TEST_F(Files, TheSceneDescribesItsLight) {
    addQuad(addPage(Rgb8(8)));
    options = {.range = LightRange::Overbright, .udimTile = 1012, .atlasSize = 256};
    write();
    EXPECT_EQ(own["version"], 1);
    EXPECT_EQ(own["scale"], 0.0254);
    EXPECT_EQ(own["range"], "overbright");
    const Json& light = own["lightmaps"]["light"];
    EXPECT_EQ(light["colourSpace"], "srgb");
    EXPECT_NEAR(light["gain"], 4.595, 0.001);
    EXPECT_EQ(light["displayGain"], 2);
    EXPECT_EQ(light["tiles"], Json::parse(R"([{"tile": 1012, "offset": [1, -1], "size": [256, 256], "texture": 1,
                                               "file": "room_lightmap_1012.png"}])"));
    EXPECT_EQ(gltf["materials"][0]["extensions"]["MOZ_lightmap"]["index"], 1);
    EXPECT_EQ(gltf["materials"][0]["extras"]["tile"], 1012);
    EXPECT_EQ(gltf["materials"][0]["extras"]["lighting"], "lightmap");
    EXPECT_EQ(gltf["scenes"][0]["nodes"], Json::array({0}));
    EXPECT_EQ(gltf["nodes"][0]["extras"], Json::parse(R"({"classname": "worldspawn", "q3kiln": {"kind": "level"}})"));
    EXPECT_FALSE(own.contains("lightgrid"));
}

TEST_F(Files, HdrIsLinearAndUnclamped) {
    addQuad(addPage({255, 32, 0}, {8, 8}));
    addQuad().vertices[0].colour[0] = {255, 32, 0, 255};
    options.range = LightRange::Hdr;
    write();
    const Vec3 wanted(srgbToLinear(4), srgbToLinear(128 / 255.0F), 0);
    EXPECT_THAT(exrAtFirstVertex(), IsNear(wanted, 0.02));
    EXPECT_EQ(own["lightmaps"]["light"]["colourSpace"], "linear");
    EXPECT_EQ(own["lightmaps"]["fallback"]["tiles"][0]["file"], "room_lightmap_1001.png");
    EXPECT_THAT(gltf["images"].dump(), Not(HasSubstr(".exr")));
    const float gain = gltf["materials"][1]["extras"]["lightGain"];
    EXPECT_THAT(Vec3(attribute<Rgba16>("COLOR_0", 0, 1)) / 65535.0F * gain, IsNear(wanted, 0.001));
}

TEST_F(Files, HdrTakesTheBakersLightWithItsStyles) {
    Surface& quad = addQuad(addPage(Rgb8(255), {8, 8}));
    quad.styles[1] = 5;
    quad.lightmap[1] = addPage(Rgb8(255), {8, 8});
    for (Vertex& vertex : quad.vertices)
        vertex.lightmapUv[1] = vertex.lightmapUv[0];
    const Lighting lighting{{FloatImage(8, 8, {400, 0.25, 1e9}), FloatImage(8, 8, {110, 0, 0})}};
    options.range = LightRange::Hdr;
    write(&lighting);
    const Vec3 light = exrAtFirstVertex();
    EXPECT_NEAR(light.r, srgbToLinear(8), 0.1);
    EXPECT_NEAR(light.g, srgbToLinear(1 / 255.0F), 1e-6);
    EXPECT_EQ(light.b, 65504);
}

TEST_F(Files, ColoursCarryUvsToASixteenthOfALuxel) {
    addQuad(addPage(Rgb8(8))).vertices[1].lightmapUv[0] = {0.73F, 0.41F};
    options = {.udimTile = 1012, .atlasSize = 256};
    write();
    const Vec2 wanted = glm::fract(attribute<Vec2>("TEXCOORD_1", 1));
    options.lightmapUvs = LightmapUvs::Colour;
    write();
    const Vec4 colour = Vec4(attribute<Rgba8>("COLOR_0", 1)) / 255.0F;
    EXPECT_THAT(Vec2(256 * colour.r + colour.g, 256 * colour.b + colour.a) / 257.0F, IsNear(wanted, 1.0 / 16 / 4096));
    EXPECT_EQ(own["lightmapUvs"], "COLOR_0");
    EXPECT_THAT(written[0].bytes, Not(testing::AnyOf(HasSubstr("TEXCOORD_1"), HasSubstr("MOZ_lightmap"))));
}

TEST_F(Files, GridPointsKeepTheirPlaceAndDirection) {
    addGrid();
    light({0, 0, 0}, {10, 0, 0}, {100, 50, 0}, {0, 1, 0});
    light({2, 1, 1}, {0, 20, 0});
    write();
    EXPECT_EQ(own["lightgrid"]["counts"], Json::array({3, 2, 2}));
    EXPECT_EQ(gridTexel("ambient", {64, -64, 0}), Rgba8(40, 0, 0, 255));
    EXPECT_EQ(gridTexel("directed", {64, -64, 0}), Rgba8(255, 128, 0, 255));
    EXPECT_THAT(gridTexel("direction", {64, -64, 0}), IsNear(Vec3(127.5, 127.5, 0), 3));
    EXPECT_EQ(gridTexel("ambient", {192, 0, 128}), Rgba8(0, 80, 0, 255));
    EXPECT_THAT(gridTexel("direction", {192, 0, 128}), IsNear(Vec3(127.5, 255, 127.5), 1));
    EXPECT_EQ(Json::parse(file("room_lightgrid.json")), own["lightgrid"]);

    options.range = LightRange::Hdr;
    write();
    EXPECT_EQ(gridTexel("directed", {64, -64, 0}), Rgba8(100, 50, 0, 255));
    EXPECT_EQ(own["lightgrid"]["displayGain"], 4);
}

TEST_F(Files, GridPointsInWallsAreFilled) {
    addGrid();
    write();
    EXPECT_FALSE(own.contains("lightgrid"));
    light({0, 0, 0}, {10, 0, 0}, Rgb8(0), {1, 0, 0});
    light({2, 0, 0}, {0, 20, 0});
    write();
    EXPECT_EQ(gridTexel("ambient", {128, -64, 0}), Rgba8(20, 40, 0, 0));
    EXPECT_THAT(gridTexel("direction", {128, -64, 0}), IsNear(Vec3(217.7, 217.7, 127.5), 3));
    EXPECT_EQ(own["lightgrid"]["counts"], Json::array({3, 1, 1}));

    light({2, 1, 1}, {0, 0, 30});
    write();
    EXPECT_EQ(gridTexel("ambient", {64, 0, 0}), Rgba8(40, 0, 0, 0));
    EXPECT_EQ(gridTexel("ambient", {64, 0, 128}), Rgba8(27, 0, 40, 0));
}

TEST_F(Files, TheVolumeIsAKtx2ThatAGlbHoldsToo) {
    addGrid();
    light({0, 0, 0}, Rgb8(9));
    light({2, 1, 1}, Rgb8(9));
    write();
    const std::string ktx = file("room_lightgrid.ktx2");
    EXPECT_THAT(ktx, testing::StartsWith("\xabKTX 20\xbb\r\n\x1a\n"));
    using Header = std::array<std::uint32_t, 11>;
    EXPECT_THAT(valueAt<Header>(ktx, 12), ElementsAre(37, 1, 3, 2, 6, 0, 1, 1, 0, 104, 92));
    EXPECT_EQ(valueAt<std::uint64_t>(ktx, 80) + 3 * 2 * 6 * 4, ktx.size());

    const std::string glb = files("room.glb").at(0).bytes;
    const auto length = valueAt<std::uint32_t>(glb, 12);
    Json packed = Json::parse(glb.substr(20, length));
    const Json& view =
        packed["bufferViews"][packed["scenes"][0]["extras"]["q3kiln"]["lightgrid"]["ktx2"]["bufferView"].get<int>()];
    EXPECT_EQ(glb.substr(28 + length + view.value("byteOffset", 0), view["byteLength"]), ktx);

    options = {.udim = false, .atlasName = "room_lightgrid"};
    addQuad(addPage(Rgb8(8)));
    EXPECT_THAT([&] { write(); }, testing::ThrowsMessage<Error>(HasSubstr("two files")));
}

TEST_F(Files, OneUnrealMaterialServesAllTiles) {
    addQuad(addPage(Rgb8(8)));
    addQuad(addPage(Rgb8(9)));
    options = {.engine = Engine::Unreal, .maxAtlasSize = 128};
    write();
    ASSERT_EQ(gltf["materials"].size(), 1);
    EXPECT_EQ(gltf["materials"][0]["name"], "MMI_test_grey");
    EXPECT_FALSE(gltf["materials"][0]["extras"].contains("tile"));
    EXPECT_EQ(own["lightmaps"]["light"]["tiles"].size(), 2);
    EXPECT_NE(glm::floor(attribute<Vec2>("TEXCOORD_1", 0)), glm::floor(attribute<Vec2>("TEXCOORD_1", 4)));
}

TEST_F(Files, AnEnginesScriptsAreCopiedAsTheyAre) {
    addQuad(addPage(Rgb8(8)));
    write();
    const std::size_t plain = written.size();
    for (const Engine engine : {Engine::Unreal, Engine::Godot, Engine::Blender, Engine::Three}) {
        options.engine = engine;
        write();
        const std::string folder = own["engine"].get<std::string>() + '/';
        std::size_t scripts = 0;
        for (const EmbeddedFile& script : engineFiles()) {
            if (!script.path.starts_with(folder))
                continue;
            const std::string path(script.path);
            if (engine == Engine::Three)
                EXPECT_THAT(file("q3kiln.js"),
                            testing::AllOf(HasSubstr("class Q3KilnPlugin"), Not(HasSubstr("import { Level }"))));
            else
                EXPECT_EQ(file(path.substr(folder.size())),
                          readFile(pathFromText(Q3KILN_SOURCE_DIR "/export/engines/" + path)));
            ++scripts;
        }
        if (engine != Engine::Godot) { // Godot gets a scene too.
            EXPECT_EQ(written.size(), plain + scripts);
        }
    }
}

} // namespace
} // namespace q3kiln
