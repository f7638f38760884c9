#include "bsp/file/container.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "tests/program/program.h"
#include "tests/support/test_pack.h"

#include <fmt/core.h>

#include <cstring>

#include <sys/resource.h>

namespace q3kiln::test {
namespace {

std::string times(std::size_t count, const std::string& text) {
    std::string all;
    all.reserve(count * text.size());
    for (std::size_t i = 0; i < count; ++i)
        all += text;
    return all;
}

/// A patch so curved that it is cut as finely as any can be.
std::string crumpled(int side, double height = 4096) {
    std::vector<DVec3> points;
    points.reserve(static_cast<std::size_t>(side) * side);
    for (int i = 0; i < side * side; ++i)
        points.emplace_back(i % side * 8, i / side * 8, i % 2 * height);
    return patch(side, points);
}

class Limits : public Program {
protected:
    void mapIsRefused(const std::string& text, const std::string& cause) const {
        game.add("maps/a.map", text);
        expectError("bsp maps/a.map", cause);
        EXPECT_FALSE(exists(game.folder() / "maps/a.bsp"));
    }
    void bspIsRefused(const std::string& bytes, const std::string& cause) const {
        game.add("maps/b.bsp", bytes);
        expectError("export maps/b.bsp", cause);
    }
    /// Zeros, which take no room on the disk.
    void addSparse(const std::string& path, std::size_t size) const { resize_file(game.add(path, ""), size); }
    Level roomLevel(const std::string& more = "") { return game.compile(world(room() + more) + playerStart()).level; }

    void modelIsLeftOut(const std::string& name, const std::string& bytes) const {
        game.add(name, bytes);
        game.add("maps/a.map", litRoom() + entity("misc_model", {{"model", name}}));
        expectWarning("bsp maps/a.map", "the model " + name + " is left out");
    }
};

TEST_F(Limits, FileSizes) {
    addSparse("a.map", (std::size_t{1} << 29) + 1);
    expectError("bsp a.map", "the limit is 536870912");
    addSparse("a.bsp", (std::size_t{1} << 31) + 1);
    expectError("info a.bsp", "the limit is 2147483648");
    expectError("bsp /dev/zero -o zero.bsp", "cannot read the file");
}

TEST_F(Limits, CountsInAMap) {
    const std::string face = "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) a 0 0 0 1 1\n";
    mapIsRefused(times(262'145, "{}"), "more than 262144 entities");
    mapIsRefused(world(times(4096, "\"a\" \"b\"\n")), "more than 4096 keys");
    mapIsRefused(world(times(1'048'577, "{}")), "more than 1048576 brushes");
    mapIsRefused(world("{" + times(1025, face) + "}"), "more than 1024 faces");
    mapIsRefused(world("{ patchDef2 { a ( 257 99999999 0 0 0 )"), "from 3 to 255");
    mapIsRefused(world(box({0, 0, 0}, {8, 8, 8}, times(1025, "a"))), "more than 1024 bytes");
    mapIsRefused(world(box({0, 0, 0}, {8, 8, 2e9})), "beyond the limit of 1e+09");
}

TEST_F(Limits, Nesting) {
    mapIsRefused(times(1'000'000, "{"), "expected");
    std::string groups = litRoom();
    for (int id = 1; id < 5000; ++id)
        groups +=
            entity("func_group",
                   {{"_tb_type", "_tb_group"}, {"_tb_id", std::to_string(id)}, {"_tb_group", std::to_string(id + 1)}});
    mapIsRefused(groups, "more than 256 others");

    Level level = roomLevel();
    level.nodes.assign(5000, {.children = {-1, -1}});
    for (int i = 0; i < 4999; ++i)
        level.nodes[i].children[0] = i + 1;
    bspIsRefused(encodeBsp(level), "deeper than the limit of 4096");
}

TEST_F(Limits, ABspCutShortOrWithOverlappingRanges) {
    Level level = roomLevel();
    level.surfaces[0].vertices.resize(20'000);
    const std::string bytes = encodeBsp(level);
    bspIsRefused(bytes.substr(0, bytes.size() / 2), "cut short");

    const auto old = bsp_file::splitLumps(bytes, "");
    bsp_file::Container<std::string> lumps;
    std::ranges::copy(old.lumps, lumps.lumps.begin());
    lumps.lumps[bsp_file::kSurfaces] = times(2000, lumps.lumps[bsp_file::kSurfaces]);
    bspIsRefused(bsp_file::joinLumps(lumps), "over 16 times its size");
}

TEST_F(Limits, TrianglesFromPatches) {
    const std::string patches = times(4000, crumpled(3));
    mapIsRefused(world(room() + patches, {{"_patchMeta", "1"}}), "the limit is 4194304");
    mapIsRefused(world(room() + patches), "the limit is 4194304");

    Level level = roomLevel(crumpled(3));
    const Surface patch = *std::ranges::find(level.surfaces, SurfaceType::Patch, &Surface::type);
    level.surfaces.insert(level.surfaces.end(), 4000, patch);
    bspIsRefused(encodeBsp(level), "the limit is 4194304");

    game.add("maps/b.bsp", encodeBsp(roomLevel(times(4000, crumpled(3, 16)))));
    expectError("export maps/b.bsp --patch-error 0.01", "the limit is 4194304");
}

TEST_F(Limits, PiecesFromTessSize) {
    game.addShader("test/fine", "tessSize 1");
    std::string slabs;
    for (int i = 0; i < 100; ++i)
        slabs += box({0, 0, i * 16}, {256, 256, i * 16 + 8}, "test/fine");
    mapIsRefused(world(slabs), "over 2097152 pieces");
}

TEST_F(Limits, TrianglesFromModels) {
    game.add("models/a.obj", "v 0 0 0\nv 8 0 0\nv 0 8 0\n" + times(10'000, "f 1 2 3\n"));
    const auto copies = [](int count, const char* flags) {
        return litRoom() + times(count, entity("misc_model", {{"model", "models/a.obj"}, {"spawnflags", flags}}));
    };
    mapIsRefused(copies(900, "0"), "8390000 triangles, 0 of them solid");
    mapIsRefused(copies(200, "2"), "1050000 of them solid");
}

TEST_F(Limits, ADamagedModelCostsAWarning) {
    const std::string ase = "*3DSMAX_ASCIIEXPORT 200\n*GEOMOBJECT {\n*MESH {\n";
    modelIsLeftOut("models/vast.ase", ase + "*MESH_NUMVERTEX 400000000\n*MESH_VERTEX_LIST {\n}\n}\n}\n");
    modelIsLeftOut("models/wild.ase",
                   ase + "*MESH_NUMFACES 1\n*MESH_FACE_LIST {\n*MESH_FACE 0: A: 0 B: 1 C: 2\n}\n}\n}\n");
    modelIsLeftOut("models/deep.gltf", R"({"asset":{"version":"2.0"},"extras":)" + times(1'000'000, "["));
    modelIsLeftOut("models/vast.off", "OFF\n2000000000 2000000000 0\n");

    addSparse("models/deep_long.skin", 65'537);
    game.add("maps/a.map", litRoom() + entity("misc_model", {{"model", "models/deep.obj"}, {"_skin", "long"}}));
    expectWarning("bsp maps/a.map", "the limit of 65536 bytes");
}

TEST_F(Limits, Images) {
    game.add("maps/a.map", litRoom({.floor = "test/bad"}));
    const std::string png = encodePng(Image(1024, 1024));
    const auto claiming = [&](std::uint32_t width, std::uint32_t height) {
        const std::uint32_t sides[] = {__builtin_bswap32(width), __builtin_bswap32(height)};
        std::string bytes = png;
        std::memcpy(&bytes[16], sides, sizeof sides);
        game.add("textures/test/bad.png", bytes);
    };
    claiming(16'385, 1);
    expectWarning("bsp maps/a.map", "each side must be 1 to 16384");
    claiming(16'384, 16'384);
    expectWarning("bsp maps/a.map", "the limit is 67108864 pixels");
    claiming(8192, 8192);
    expectWarning("bsp maps/a.map", "cut short");
    claiming(1, 1);
    expectWarning("build maps/a.map", "the image is damaged");
}

TEST_F(Limits, ExternalLightmaps) {
    Level level = roomLevel();
    level.surfaces[0].lightmap[0] = 4000;
    game.add("maps/b/lm_0000.png", encodePng(Image(512, 512)));
    bspIsRefused(encodeBsp(level, PagePlace::Files), "the limit is 268435456 texels");
}

TEST_F(Limits, Packs) {
    game.add("a.pk3", pk3({{"maps/huge.bsp", "x", true, 0xF0000000},
                           {"maps/dense.bsp", times(60'000, "x"), true, 200 << 20},
                           {"maps/false.bsp", "x", true, 90 << 20}}));
    expectError("info a.pk3:maps/huge.bsp", "over the limit of 1073741824");
    expectError("info a.pk3:maps/dense.bsp", "over the limit of 100 times");
    expectError("info a.pk3:maps/false.bsp", "it is damaged");
    game.add("b.pk3", "PK\3\4 cut short");
    expectError("info b.pk3", "cannot open this pk3");
}

TEST_F(Limits, OneShaderScript) {
    game.add("maps/a.map", litRoom());
    const auto warns = [&](const std::string& script, const std::string& cause) {
        game.add("scripts/a.shader", script);
        expectWarning("bsp maps/a.map", cause);
    };
    warns("textures/test/grey {" + times(500'000, "{}") + "}", "over 4096 words");
    warns(times(70'000, "a {} "), "may have 65536 shaders");
    warns("a " + times(1'000'000, "{"), "a } is missing");
    warns("textures/test/grey { q3map_baseShader textures/test/grey }", "round in a circle");
    addSparse("scripts/a.shader", (16 << 20) + 1);
    expectWarning("bsp maps/a.map", "the limit is 16777216");
}

TEST_F(Limits, AllShaderScripts) {
    game.add("maps/a.map", litRoom());
    const std::string many = times(65'536, "a {} ");
    for (int i = 0; i < 10; ++i)
        game.add(fmt::format("scripts/{}.shader", i), many);
    expectWarning("bsp maps/a.map", "8.shader: with this script");
    for (int i = 0; i < 100; ++i)
        addSparse(fmt::format("scripts/{}.shader", i), 16 << 20);
    expectWarning("bsp maps/a.map", "the scripts after it are ignored");
}

TEST_F(Limits, ThousandsOfBrushesInOnePlace) {
    std::string brushes;
    for (int copy = 0; copy < 20'000; ++copy)
        brushes += box({0, 0, 64}, {8, 8, 72});
    game.add("a.map", world(room()) + entity("func_detail", {}, brushes) + playerStart());
    EXPECT_THAT(run("--json bsp a.map").out, testing::HasSubstr(R"("triangles":24,)"));
}

TEST_F(Limits, Luxels) {
    game.add("a.map", litRoom({{-60'000, -60'000, 0}, {60'000, 60'000, 256}}));
    expectError("build a.map --samplesize 1 --vis off", "the limit is 33554432");
    game.add("a.map", world(room({{0, 0, 0}, {20'000, 8, 8}})) + playerStart({4, 4, 4}));
    expectError("build a.map --samplesize 1 --vis off", "luxels long, and the limit is 16384");
}

TEST_F(Limits, Memory) {
    game.add("maps/a.map", litRoom({.min = {-1024, -1024, 0}, .max = {1024, 1024, 256}}));
    expectError("build maps/a.map --samplesize 1", "there are 1024 MB; a sample size of 3 in place of 1 would fit");
    // Each of these runs out at another moment of the bake.
    for (rlim_t megabytes = 200; megabytes <= 320; megabytes += 30) {
        const Ending ending = run("build maps/a.map --samplesize 4 --vis off --threads 2", [&] {
            const rlimit size{megabytes << 20, megabytes << 20};
            setrlimit(RLIMIT_AS, &size);
        });
        ASSERT_EQ(ending.signal, 0) << megabytes << ": " << ending.err;
        EXPECT_TRUE(ending.status == 0 || ending.err.find("memory") != std::string::npos) << ending.err;
    }
}

TEST_F(Limits, LightgridPoints) {
    // Most of the points lie in the void between two small rooms, where they cost nothing.
    game.add("a.map", world(room() + box({30'000, 30'000, 30'000}, {30'008, 30'008, 30'008}), {{"gridsize", "1 1 1"}}) +
                          playerStart() + light({0, 0, 192}));
    ASSERT_EQ(run("bsp a.map").status, 0);
    expectWarning("light a.bsp --quality draft", "over 1048576 points");
}

} // namespace
} // namespace q3kiln::test
