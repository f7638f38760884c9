#include "bsp/file/generated_shaders.h"
#include "q3kiln/bsp/file/bsp_file.h"
#include "tests/program/program.h"
#include "tests/support/test_pack.h"

#include <fmt/core.h>

#include <sys/inotify.h>
#include <unistd.h>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;

/// The game is in play/base. The folder private, beside play, must never be touched.
class Names : public Program {
protected:
    void SetUp() override {
        game.add("play/base/textures/test/grey.png", image);
        for (const char* name : {"a.png", "a_up.png"})
            game.add(std::string("private/") + name, image);
        for (const char* name : {"a.obj", "a.mtl", "a_1.skin"})
            game.add(std::string("private/") + name, kTriangle);
        game.add("private/a.bin", std::string(36, '\0'));
        ASSERT_GE(inotify_add_watch(watch, (game.folder() / "private").c_str(), IN_ALL_EVENTS), 0);
    }
    void TearDown() override { close(watch); }

    bool privateWasTouched() const {
        char events[4096];
        return read(watch, events, sizeof events) > 0;
    }

    /// Ways to spell private/a, from the game's folder and from one or two inside it.
    std::vector<std::string> waysOut() const {
        const std::string whole = pathText(game.folder() / "private/a");
        return {"../../private/a",
                "../../../private/a",
                R"(..\..\..\private\a)",
                "../../../../private/a",
                "%2e%2e/%2e%2e/%2e%2e/private/a",
                "private/a",
                whole,
                "file://" + whole};
    }

    static constexpr const char* kTriangle = "v 0 0 0\nv 8 0 0\nv 0 8 0\nf 1 2 3\n";
    const std::string image = encodePng(Image(8, 8, Rgba8{255}));
    const int watch = inotify_init1(IN_NONBLOCK);
};

TEST_F(Names, NoneReadsOrWritesOutsideItsFolder) {
    std::string brushes;
    std::string entities;
    std::string script;
    int n = 0;
    for (const std::string& way : waysOut()) {
        ++n;
        game.add(fmt::format("play/base/models/{}.obj", n),
                 fmt::format("mtllib {0}.mtl\nusemtl {0}\n{1}", way, kTriangle));
        game.add(fmt::format("play/base/models/{}_1.skin", n), fmt::format("defaultobject,{}.png", way));
        game.add(fmt::format("play/base/models/{}.gltf", n),
                 R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],)"
                 R"("meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],)"
                 R"("accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],)"
                 R"("bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"byteLength":36,"uri":")" +
                     way + R"(.bin"}]})");
        script += fmt::format("textures/s{0}\n{{\nqer_editorimage \"{1}\"\nq3map_lightimage \"{1}\"\n"
                              "q3map_surfacelight 9\n{{\nmap \"{1}.png\"\n}}\n}}\n"
                              "textures/sky{0}\n{{\nsurfaceparm sky\nskyparms \"{1}\" 512 -\n}}\n",
                              n, way);
        int y = 0;
        for (const std::string& texture : {way, fmt::format("s{}", n), fmt::format("sky{}", n)}) {
            y += 16;
            brushes += box({n * 16, y, 0}, {n * 16 + 8, y + 8, 8}, texture);
        }
        for (const std::string& model :
             {way + ".obj", fmt::format("models/{}.obj", n), fmt::format("models/{}.gltf", n)})
            for (const std::string& skin : {std::string("0"), std::string("1"), "/" + way + "_1"})
                entities += entity("misc_model", {{"model", model}, {"_skin", skin}, {"origin", "0 0 64"}});
        entities += entity("func_group", {{"_indexmap", way + ".png"}}, box({0, 0, 0}, {8, 8, 8}));
    }
    game.add("play/base/scripts/a.shader", script);
    game.add("play/base/maps/a.map", world(room() + brushes) + playerStart() + light({0, 0, 192}) + entities);
    const Tree before = tree("play");

    const Ending ending = run("build play/base/maps/a.map --quality draft -o play/deep/down/out");
    EXPECT_EQ(ending.status, 0) << ending.err;
    EXPECT_FALSE(privateWasTouched());
    Tree after = tree("play");
    std::erase_if(after, [](const auto& file) {
        return file.first.starts_with("deep/down/out") || file.first == "deep" || file.first == "deep/down";
    });
    EXPECT_TRUE(after == before);

    run("build play/base/maps/a.map --quality draft -o out --assets .");
    EXPECT_TRUE(privateWasTouched()) << "once it is among the assets, the watch sees it read";
}

TEST_F(Names, ABspCannotTakeItsLightmapsFromOutside) {
    Level level = game.compile(litRoom()).level;
    for (const std::string& way : waysOut()) {
        level.extraLumps.clear();
        const std::string& name = level.shaders[level.surfaces[0].shader].name;
        bsp_file::storeGeneratedShaders({{name, {way, "maps/" + way + ".png"}}}, level);
        game.add("play/base/maps/a.bsp", encodeBsp(level));
        expectWarning("export play/base/maps/a.bsp -o out/", "is missing");
    }
    EXPECT_FALSE(privateWasTouched());
}

TEST_F(Names, ALevelCalledDotDotHasNoFolder) {
    game.add("play/a.pk3", pk3({{"maps/...bsp", encodeBsp(game.compile(litRoom()).level)}}));
    game.add("play/...map", litRoom());
    const Tree before = tree("play");
    expectError("light play/a.pk3 --external-lightmaps -o play/base/", "cannot be named after this level");
    expectError("build play/...map --external-lightmaps -o play/base", "cannot be named after this level");
    EXPECT_TRUE(tree("play") == before);
}

TEST_F(Names, NoneBecomesCodeInAGeneratedShader) {
    const std::string build = "build play/base/maps/a}b{c.map --quality draft --lightmap-size 256";
    game.add("play/base/maps/a}b{c.map", litRoom({.floor = "\"x } } evil { { map y\"", .walls = "a/*b"}));
    ASSERT_EQ(run(build).status, 0);
    const std::string script = readFile(game.folder() / "play/base/scripts/q3kiln_a}b{c.shader");
    EXPECT_THAT(script, HasSubstr("map \"textures/x } } evil { { map y.tga\"\n"));
    EXPECT_THAT(script, HasSubstr("map \"textures/a/*b.tga\"\n"));
    EXPECT_THAT(script, HasSubstr("\n\"maps/a}b{c/lit_0\"\n{"));

    game.add("play/base/maps/a}b{c.map", litRoom({.floor = R"(x"}}evil{{map"y)"}));
    expectError(build, "a shader script cannot name");
}

TEST_F(Names, NoneReachesAnEnginesScript) {
    game.add("play/base/maps/plain.map", litRoom());
    game.add("play/base/maps/a'\"$(b)<i>.map",
             world(room({.floor = "');evil('"}), {{"message", "');evil('"}}) + playerStart());
    for (const std::string engine : {"three", "blender", "godot", "unreal"}) {
        ASSERT_EQ(run("build play/base/maps/plain.map --quality draft -o one --engine " + engine).status, 0);
        ASSERT_EQ(run("build play/base/maps/a'\"$(b)<i>.map --quality draft -o other --engine " + engine).status, 0);
    }
    const auto scripts = [&](const std::string& folder) {
        Tree files = tree(folder);
        std::erase_if(files, [](const auto& file) { return !file.first.starts_with("q3kiln"); });
        return files;
    };
    EXPECT_GE(scripts("one").size(), 4);
    EXPECT_TRUE(scripts("one") == scripts("other"));
}

} // namespace
} // namespace q3kiln::test
