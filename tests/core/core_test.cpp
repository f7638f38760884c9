#include "core/encodings.h"
#include "core/text.h"
#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/files.h"
#include "q3kiln/core/image.h"
#include "q3kiln/core/winding.h"
#include "tests/support/error_text.h"
#include "tests/support/test_map.h"

#include <gmock/gmock.h>

#include <random>

namespace q3kiln::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Text, ParsesWholeFiniteNumbersOnly) {
    EXPECT_EQ(parseNumber("-1.5e2"), -150);
    EXPECT_EQ(parseNumber("+.5"), 0.5);
    for (const char* text : {"", "1,5", "1 ", "nan", "inf", "1e999", "+-1", "0x10"})
        EXPECT_FALSE(parseNumber(text)) << text;
    EXPECT_THAT(leadingNumbers(" 1\t-2.5 3x 4"), ElementsAre(1, -2.5, 3));
}

TEST(Text, IgnoresAsciiCaseOnly) {
    EXPECT_EQ(lowerCase("AZ[\xC9"), "az[\xC9");
    EXPECT_TRUE(startsWithIgnoringCase("Light_Spot", "lIGHT"));
    EXPECT_FALSE(equalsIgnoringCase("light", "lights"));
}

TEST(Encodings, GiveTheValuesOfTheirRfcs) {
    EXPECT_EQ(base64(""), "");
    EXPECT_EQ(base64("f"), "Zg==");
    EXPECT_EQ(base64("fooba"), "Zm9vYmE=");
    EXPECT_EQ(base64("foobar\xff\xfe\xfd"), "Zm9vYmFy//79");
    EXPECT_THAT(md4(""), ElementsAre(0xe0cfd631, 0x31e96ad1, 0xd7593cb7, 0xc089c0e0));
    // The length does not fit in the first block.
    EXPECT_THAT(md4("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"),
                ElementsAre(0x82853f04, 0x35db41f2, 0xe127e61c, 0xe4f0e753));
    std::string digits;
    for (int i = 0; i < 8; ++i)
        digits += "1234567890";
    EXPECT_THAT(md4(digits), ElementsAre(0xdc4d3be3, 0x19f2389c, 0x167b3e9c, 0x3605cc4f));
}

TEST(Text, MatchesPatterns) {
    EXPECT_TRUE(matchesPattern("textures/Common/clip", "*/common/*"));
    EXPECT_TRUE(matchesPattern("aab", "*a?"));
    EXPECT_TRUE(matchesPattern("", "**"));
    EXPECT_FALSE(matchesPattern("clip", "cli"));
    EXPECT_FALSE(matchesPattern(std::string(200, 'a'), "*a*a*a*a*a*a*a*a*a*a*b"));
}

TEST(Files, WritesAndReadsBytesUnderAnyName) {
    const Game game;
    const std::string bytes("a\r\n\0b", 5);
    const auto path = game.add("new folder/\xD0\xBA\xD0\xB0.bin", bytes);
    EXPECT_EQ(pathText(path.filename()), "\xD0\xBA\xD0\xB0.bin");
    EXPECT_EQ(readFile(path), bytes);
    EXPECT_THAT(errorText([&] { readFile(path, 4); }), HasSubstr("the limit is 4"));
    EXPECT_THAT(errorText([&] { readFile(game.folder() / "absent"); }), HasSubstr("absent: cannot read"));
    EXPECT_THAT(errorText([&] { readFile(game.folder()); }), HasSubstr("cannot read"));
}

TEST(Files, AFailureKeepsTheOldFilesAndLeavesNoLitter) {
    const Game game;
    const auto first = game.add("out/first", "old");
    const auto folder = game.add("out/taken/file", "").parent_path();
    EXPECT_THAT(errorText([&] { writeFiles({{first, "new"}, {folder, "new"}}); }), HasSubstr("taken: cannot write"));
    EXPECT_EQ(readFile(first), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(first.parent_path()), {}), 2);
}

Image noise(bool opaque) {
    std::mt19937 random(1);
    Image image(37, 19);
    for (Rgba8& pixel : image.pixels)
        pixel = Rgba8(random(), random(), random(), opaque ? 255 : random());
    return image;
}

TEST(Image, SurvivesPngAndTga) {
    for (const bool opaque : {true, false}) {
        const Image image = noise(opaque);
        EXPECT_TRUE(decodeImage(encodePng(image), "a.png") == image);
        EXPECT_TRUE(decodeImage(encodeTga(image), "a.tga") == image);
        EXPECT_EQ(encodePng(image)[25], opaque ? 2 : 6) << "the colour type";
        EXPECT_EQ(decodeImageSize(encodePng(image), "a.png"), IVec2(37, 19));
    }
}

TEST(Image, TgaStartsWithTheBottomRow) {
    Image image(1, 2, Rgba8{0, 0, 0, 255});
    image.at(0, 1) = {1, 2, 3, 255};
    const std::string bytes = encodeTga(image);
    EXPECT_EQ(bytes[17] & 0x20, 0);
    EXPECT_EQ(bytes.substr(18, 3), "\3\2\1");
}

TEST(Image, RefusesDamagedAndOversizedFiles) {
    const auto errorOf = [](const std::string& bytes) { return errorText([&] { decodeImage(bytes, "wall"); }); };
    const std::string tga = encodeTga(noise(true));
    EXPECT_THAT(errorOf(""), HasSubstr("wall: not a readable"));
    EXPECT_THAT(errorOf(tga.substr(0, tga.size() - 1)), HasSubstr("cut short"));
    EXPECT_THAT(errorOf(encodePng(noise(true)).substr(0, 200)), HasSubstr("damaged"));
    EXPECT_THAT(errorOf(std::string(tga).replace(12, 2, "\x01\x40")), HasSubstr("16385 x 19"));
}

TEST(Image, RefusesARunLengthTgaThatIsCutShortAnywhere) {
    // A run of three pixels, and then five that are spelt out.
    std::string tga = encodeTga(Image(8, 1, Rgba8{0, 0, 0, 255})).substr(0, 18) + "\x82"
                                                                                  "abc\4"
                                                                                  "defghijklmnopqr";
    tga[2] = 10;
    EXPECT_EQ(decodeImage(tga, "wall").at(7, 0), Rgba8('r', 'q', 'p', 255));
    for (std::size_t size = 19; size < tga.size(); ++size)
        EXPECT_THAT(errorText([&] { decodeImage(tga.substr(0, size), "wall"); }), HasSubstr("cut short")) << size;
}

TEST(Image, ConvertsSrgb) {
    EXPECT_NEAR(srgbToLinear(0.5F), 0.21404, 1e-5);
    for (const float value : {0.0F, 0.02F, 0.5F, 1.0F})
        EXPECT_NEAR(linearToSrgb(srgbToLinear(value)), value, 1e-6);
}

TEST(Winding, SplittingKeepsAreaAndFacing) {
    std::mt19937 random(2);
    std::uniform_real_distribution<double> any(-1, 1);
    const auto anyPlane = [&] {
        return DPlane{glm::normalize(DVec3{any(random), any(random), any(random)}), any(random)};
    };
    for (int i = 0; i < 200; ++i) {
        const DPlane plane = anyPlane();
        const DPlane knife = anyPlane();
        const Winding square = windingOnPlane(plane, 2);
        const auto [front, back] = splitWinding(square, knife, 1e-9);
        EXPECT_LT(glm::distance(windingAreaVector(front) + windingAreaVector(back), plane.normal * 16.0), 1e-9);
        EXPECT_LT(glm::distance(windingCentre(square), plane.normal * plane.dist), 1e-9);
        EXPECT_TRUE(clipWinding(square, knife, 1e-9) == back);
        for (const DVec3& point : back)
            EXPECT_LT(knife.distanceTo(point), 1e-9);
    }
}

TEST(Winding, AxialCutsAreExactAndCoplanarOnesCutNothing) {
    const DPlane floor{{0, 0, 1}, 8};
    const Winding square = windingOnPlane(floor, 131072);
    EXPECT_EQ(windingBounds(clipWinding(square, {{-1, 0, 0}, -0.1}, 0.01)).min.x, 0.1);
    EXPECT_TRUE(clipWinding(square, floor, 0.01) == square);
    const SplitWinding parts = splitWinding(square, floor, 0.01);
    EXPECT_TRUE(parts.front.empty() && parts.back.empty());
}

} // namespace
} // namespace q3kiln::test
