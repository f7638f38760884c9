#include "tests/support/test_map.h"
#include "tests/support/test_pack.h"

#include "core/parallel.h"
#include "q3kiln/core/files.h"

#include <gmock/gmock.h>

namespace q3kiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string bytesOf(const Assets& assets, const std::string& name) {
    return assets.read(name).value_or(AssetFile{"", "(missing)"}).bytes;
}

std::string png(int width, int height) {
    return encodePng(Image(width, height, Rgba8{255}));
}

TEST(AssetFiles, LooseFilesWinThenTheLastPack) {
    Game game;
    game.add("a.txt", "loose");
    game.add("pak0.pk3", pk3({{"a.txt", "0"}, {"b.txt", "0"}, {"c.txt", "0"}, {"d.txt", "0", false}}));
    game.add("pak1.pk3dir/b.txt", "1");
    game.add("pak1.pk3dir/c.txt", "1");
    game.add("PAK2.PK3", pk3({{"c.txt", "2"}}));
    const Assets assets = game.assets();
    EXPECT_EQ(bytesOf(assets, "a.txt"), "loose");
    EXPECT_EQ(bytesOf(assets, "b.txt"), "1");
    EXPECT_EQ(bytesOf(assets, "c.txt"), "2");
    EXPECT_EQ(bytesOf(assets, "d.txt"), "0");
    EXPECT_EQ(game.messages(), "");
}

TEST(AssetFiles, TheFirstFolderWinsWhateverTheExtension) {
    Game game;
    game.add("mod/textures/wall.png", png(8, 4));
    const auto base = game.add("base.pk3", pk3({{"textures/wall.tga", encodeTga(Image(2, 2))}}));
    const Assets assets({.folders = {game.folder() / "mod", base}}, game.diagnostics);
    EXPECT_EQ(assets.textureSize(assets.shader("textures/wall")), IVec2(8, 4));
}

TEST(AssetFiles, NamesIgnoreCaseSlashesAndImageExtensions) {
    Game game;
    game.add("textures/Stone Works/Wäll.v2.PNG", png(8, 4));
    game.add("pak.pk3", pk3({{"Sound\\Door.wav", "creak"}}));
    const Assets assets = game.assets();
    EXPECT_EQ(assets.imageFile("TEXTURES\\stone works\\wäll.v2.tga").value().path, "textures/Stone Works/Wäll.v2.PNG");
    EXPECT_EQ(assets.shader("textures/stone works/wäll.v2").name, "textures/Stone Works/Wäll.v2");
    EXPECT_EQ(&assets.shader("textures/TEST/grey"), &assets.shader("textures/test/grey.png"));
    EXPECT_EQ(bytesOf(assets, "models/../sound//door.WAV"), "creak");
}

TEST(AssetFiles, NoNameLeavesTheFolder) {
    Game game;
    const auto outside = game.add("outside.txt", "outside");
    game.add("game/textures/inside.txt", "inside");
    game.add("game/pak.pk3", pk3({{"../outside.txt", "packed"}}));
    const Assets assets({.folders = {game.folder() / "game"}}, game.diagnostics);
    EXPECT_EQ(bytesOf(assets, "textures/inside.txt"), "inside");
    for (const std::string& name : std::vector<std::string>{"../outside.txt", "textures/../../outside.txt",
                                                            "..\\outside.txt", pathText(outside), "", "textures"})
        EXPECT_FALSE(assets.read(name)) << name;
}

TEST(AssetFiles, DamageCostsAWarning) {
    Game game;
    std::string flipped = pk3({{"flipped.txt", "original"}});
    flipped[flipped.find("original")] = 'O';
    game.add("a.pk3", flipped);
    game.add("b.pk3", "not a zip");
    game.add("c.pk3",
             pk3({{"huge.txt", "x", true, 3'000'000'000}, {"liar.txt", "x", true, 900'000'000}, {"ok.txt", "ok"}}));
    game.add("textures/bad.png", "not a picture");
    const Assets assets({.folders = {game.folder(), game.folder() / "absent"}}, game.diagnostics);
    for (const char* name : {"flipped.txt", "huge.txt", "liar.txt"})
        EXPECT_FALSE(assets.read(name)) << name;
    EXPECT_FALSE(assets.image("textures/bad"));
    EXPECT_EQ(bytesOf(assets, "ok.txt"), "ok");
    for (const char* text : {"b.pk3: cannot open", "a.pk3:flipped.txt: cannot be unpacked", "over the limit",
                             "liar.txt", "bad.png", "absent: there is no such folder"})
        EXPECT_THAT(game.messages(), HasSubstr(text));
}

TEST(AssetFiles, APackMayHaveLongFieldsAndACommentButNotBeCutShort) {
    Game game;
    const std::string whole = pk3({{"a.txt", "first"}, {"b.txt", "second", false}}, true);
    game.add("a.pk3", whole.substr(0, whole.size() - 2) + std::string("\5\0hello", 7));
    game.add("b.pk3", whole.substr(0, whole.size() - 30));
    const Assets assets = game.assets();
    EXPECT_EQ(bytesOf(assets, "a.txt") + bytesOf(assets, "b.txt"), "firstsecond");
    EXPECT_THAT(game.messages(), HasSubstr("b.pk3: cannot open this pk3 (it is no zip file, or is cut short)"));
}

TEST(AssetFiles, APacksCommentMayLookLikeItsEnd) {
    Game game;
    const std::string whole = pk3({{"a.txt", "first"}});
    game.add("a.pk3", whole.substr(0, whole.size() - 2) + std::string("\36\0PK\5\6", 6) + std::string(26, 'x'));
    game.add("b.pk3", std::string(whole).replace(whole.size() - 10, 4, 4, '\0'));
    EXPECT_EQ(bytesOf(game.assets(), "a.txt"), "first");
    EXPECT_THAT(game.messages(), HasSubstr("b.pk3: cannot open this pk3"));
}

TEST(AssetFiles, ThreadsShareAPack) {
    Game game;
    std::vector<Packed> files(200);
    for (std::size_t i = 0; i < files.size(); ++i)
        files[i] = {std::to_string(i), std::string(1000 + i, static_cast<char>(i))};
    game.add("pak.pk3", pk3(files));
    const Assets assets = game.assets();
    parallelFor(files.size(), [&](std::size_t i) { EXPECT_EQ(bytesOf(assets, files[i].name), files[i].bytes); });
}

TEST(AssetFiles, TextureSizeComesFromTheEditorImageFirst) {
    Game game;
    game.add("textures/a.png", png(8, 4));
    game.add("textures/editor.png", png(16, 32));
    game.addShader("a", "qer_editorimage textures/editor.tga");
    game.addShader("staged", "{ map $lightmap }\n{ map textures/a.jpg }");
    game.addShader("given", "q3map_textureSize 3 5");
    const Assets assets = game.assets();
    EXPECT_EQ(assets.textureSize(assets.shader("textures/a")), IVec2(16, 32));
    EXPECT_EQ(assets.textureSize(assets.shader("textures/staged")), IVec2(8, 4));
    EXPECT_EQ(assets.textureSize(assets.shader("textures/given")), IVec2(3, 5));
    EXPECT_EQ(game.messages(), "");
}

TEST(AssetFiles, AMissingTextureIsReportedOnce) {
    Game game;
    const Assets assets = game.assets();
    for (const char* name : {"textures/lost", "textures/lost", "textures/__TB_empty"})
        EXPECT_EQ(assets.textureSize(assets.shader(name)), IVec2(64, 64));
    EXPECT_EQ(game.diagnostics.messages().size(), 2U);
    for (const std::string& text :
         std::vector<std::string>{"textures/lost", pathText(game.folder()), "UVs", "no texture"})
        EXPECT_THAT(game.messages(), HasSubstr(text));
}

TEST(AssetFolders, AreFoundAroundAMap) {
    const Game game;
    const auto at = [&](const char* path) { return (game.folder() / path).lexically_normal(); };
    game.add("quake/baseq3/pak0.pk3", "");
    game.add("quake/mod/scripts/mod.shader", "");
    game.add("quake/mod/mine.pk3dir/textures/a.png", "");
    game.add("project/Textures/a.png", "");
    game.add("project/maps/textures/b.png", "");
    EXPECT_THAT(assetFoldersAround(at("quake/baseq3/maps/a.map")), ElementsAre(at("quake/baseq3")));
    EXPECT_THAT(assetFoldersAround(at("quake/mod/maps/wip/a.map")), ElementsAre(at("quake/mod"), at("quake/baseq3")));
    EXPECT_THAT(assetFoldersAround(at("quake/mod/mine.pk3dir/maps/a.map")),
                ElementsAre(at("quake/mod/mine.pk3dir"), at("quake/mod"), at("quake/baseq3")));
    EXPECT_THAT(assetFoldersAround(at("quake/baseq3/pak0.pk3")),
                ElementsAre(at("quake/baseq3/pak0.pk3"), at("quake/baseq3")));
    EXPECT_THAT(assetFoldersAround(at("project/a.map")), ElementsAre(at("project")));
    EXPECT_THAT(assetFoldersAround(at("project/levels/one/a.map")), ElementsAre(at("project")));
    EXPECT_THAT(assetFoldersAround(at("project/maps/a.map")), ElementsAre(at("project/maps"), at("project")));
}

} // namespace
} // namespace q3kiln::test
