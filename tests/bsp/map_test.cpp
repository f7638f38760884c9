#include "bsp/map/map_limits.h"
#include "q3kiln/bsp/map/map.h"
#include "tests/support/error_text.h"
#include "tests/support/test_map.h"

#include <gmock/gmock.h>

#include <random>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;

const std::string kFloor = "( 0 0 8 ) ( 0 1 8 ) ( 1 0 8 ) ";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

std::string repeated(const std::string& text, std::size_t count) {
    std::string result;
    while (count-- > 0)
        result += text;
    return result;
}

class MapParsing : public testing::Test {
protected:
    Map parse(const std::string& text) { return parseMap(text, "a.map", diagnostics); }
    MapBrush firstBrush(const std::string& text) { return parse(world(text)).entities.at(0).brushes.at(0); }
    MapFace face(const std::string& rest) { return firstBrush("{\n" + kFloor + rest + "\n}\n").faces.at(0); }
    std::string errorOf(const std::string& text) {
        return errorText([&] { parse(text); });
    }

    Diagnostics diagnostics;
};

TEST_F(MapParsing, FacesOfABoxPointOutward) {
    const MapBrush brush = firstBrush(box({-1, -2, -3}, {4, 5, 6}));
    const std::vector<DPlane> expected{{{-1, 0, 0}, 1}, {{1, 0, 0}, 4},  {{0, -1, 0}, 2},
                                       {{0, 1, 0}, 5},  {{0, 0, -1}, 3}, {{0, 0, 1}, 6}};
    ASSERT_EQ(brush.faces.size(), 6U);
    for (int i = 0; i < 6; ++i) {
        EXPECT_EQ(brush.faces[i].plane, expected[i]);
        EXPECT_EQ(brush.faces[i].line, 4 + i);
    }
    EXPECT_EQ(brush.place, (MapPlace{0, 0, 3, -1}));
}

TEST_F(MapParsing, EachDialectGivesItsTextureCoordinates) {
    const auto st = [&](const std::string& rest) { return face(rest).projection.at({32, 16, 8}, {64, 32}); };
    EXPECT_EQ(st("a 16 8 0 0.5 0"), DVec2(1.25, -0.25));
    EXPECT_EQ(st("a 0 0 90 1 1"), DVec2(0.25, 1));
    EXPECT_EQ(st("a [ 0 2 0 16 ] [ 1 0 0 -8 ] 45 1 -2"), DVec2(0.75, -0.75));
    EXPECT_EQ(st("( ( 0.5 0 1 ) ( 0 0.25 2 ) ) a 0 0 0"), DVec2(9, 10));
    const MapBrush wall = firstBrush("{ brushDef3 { ( 2 0 0 -16 ) ( ( 1 0 0 ) ( 0 1 0 ) ) \"textures/a\" 0 0 0 } }");
    EXPECT_EQ(wall.faces.at(0).plane, (DPlane{{1, 0, 0}, 8}));
    EXPECT_EQ(wall.faces.at(0).projection.at({8, 2, 3}, {64, 64}), DVec2(2, -3));
}

TEST_F(MapParsing, OnlyThreeOrMoreFlagsCanMarkDetail) {
    EXPECT_TRUE(face("a 0 0 0 1 1 134217728 0 0").detail);
    EXPECT_TRUE(face("a [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1 134217729 0 0 255 255 255").detail);
    EXPECT_FALSE(face("a 0 0 0 1 1 1 134217728 0").detail);
    EXPECT_FALSE(face("a 0 0 0 1 1 -1").detail);
}

TEST_F(MapParsing, ReadsAnyTextureName) {
    const Keys names{{"{fence", "{fence"},   {"#lava", "#lava"},          {"(a)[1]", "(a)[1]"},
                     {"a\\b", "a/b"},        {"Textures/a/B", "a/B"},     {"\"my wall\"", "my wall"},
                     {"\"\"", "__TB_empty"}, {R"("a \"b\"")", "a \"b\""}, {"", "__TB_empty"}};
    for (const auto& [written, meant] : names)
        EXPECT_EQ(face(written + " [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1").shader, "textures/" + meant);
}

TEST_F(MapParsing, ReadsValuesAsEditorsWriteThem) {
    const Entity keys = parse(world("", {{"Message", R"(say \"hi\" // caf)"
                                                     "\xE9"},
                                         {"wad", R"(c:\wads\)"},
                                         {"lines", "a\r\nb"},
                                         {"", "x"},
                                         {"empty", ""},
                                         {"_TB_textures", std::string(5000, 'x')},
                                         {"message", "second"}}))
                            .entities[0]
                            .keys;
    EXPECT_EQ(keys.text({"absent", "MESSAGE"}), "say \"hi\" // caf\xE9");
    EXPECT_EQ(keys.text({"wad"}), R"(c:\wads\)");
    EXPECT_EQ(keys.text({"lines"}), "a\nb");
    EXPECT_EQ(keys.pairs.size(), 5U);
}

TEST_F(MapParsing, AnEscapedQuoteMayEndALineOfALongValue) {
    for (const std::string lineEnd : {"\n", "\r\n"}) {
        const std::string text =
            world("", {{"message", "say \\\"hi\\\"\n2 go"}, {"hint", "\\\"a\\\"\n"}, {"wad", "c:\\"}});
        const Entity keys = parse(replaced(text, "\n", lineEnd)).entities[0].keys;
        EXPECT_EQ(keys.text({"message"}), "say \"hi\"\n2 go");
        EXPECT_EQ(keys.text({"hint"}), "\"a\"");
        EXPECT_EQ(keys.text({"wad"}), "c:\\");
    }
}

TEST_F(MapParsing, LayoutAndCommentsChangeNothing) {
    const std::string clean = world(box({0, 0, 0}, {100, 64, 64}, "a/b", true)) + entity("light", {{"light", "5"}});
    const Map expected = parse(clean);
    for (const std::string& text :
         {"\xEF\xBB\xBF" + clean + "\x1A", replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "// { \" (\r"),
          replaced(clean, " ", "\t/* } */ "), replaced(replaced(clean, "( ", "("), " )", ")"),
          replaced(clean, "\n", " ; note\n"), replaced(clean, "100", "+1.0E+002")}) {
        const Map map = parse(text);
        ASSERT_EQ(map.entities.size(), 2U) << text;
        EXPECT_EQ(map.entities[1].keys, expected.entities[1].keys);
        EXPECT_EQ(map.entities[1].place, expected.entities[1].place);
        for (int i = 0; i < 6; ++i) {
            const MapFace& found = map.entities[0].brushes.at(0).faces.at(i);
            EXPECT_EQ(found.plane, expected.entities[0].brushes[0].faces[i].plane);
            EXPECT_TRUE(found.detail && found.shader == "textures/a/b");
        }
    }
}

TEST_F(MapParsing, PatchesAreTransposedAndCountAmongBrushes) {
    std::vector<DVec3> points(15);
    for (int i = 0; i < 15; ++i)
        points[i] = {i, 0, 0};
    const std::string plain = patch(5, points);
    const std::string coloured = replaced(replaced(plain, "patchDef2", "patchDef3WS"), " ) ", " 1 1 1 1 ) ");
    const Map map = parse(world(plain + box({0, 0, 0}, {1, 1, 1}) + coloured));
    EXPECT_EQ(map.entities[0].brushes.at(0).place.brush, 1);
    ASSERT_EQ(map.entities[0].patches.size(), 2U);
    for (const MapPatch& found : map.entities[0].patches) {
        ASSERT_EQ(found.size, IVec2(5, 3));
        EXPECT_EQ(found.points[8].position, points[8]);
        EXPECT_EQ(found.points[8].st, DVec2(1.5, 0.5));
    }
}

std::string group(const std::string& type, const std::string& id, Keys keys = {}) {
    keys.insert(keys.end(), {{"_tb_type", type}, {"_tb_id", id}, {"_tb_name", "n" + id}});
    return entity("func_group", keys, box({0, 0, 0}, {1, 1, 1}));
}

TEST_F(MapParsing, GroupsFollowTheirParents) {
    const Map map = parse(world("") + group("_tb_group", "3", {{"_tb_group", "2"}}) + group("_tb_layer", "1") +
                          group("_tb_group", "2", {{"_tb_layer", "1"}}) + light({0, 0, 0}, 1, {{"_tb_group", "3"}}) +
                          light({0, 0, 0}, 1, {{"_tb_group", "9"}}));
    EXPECT_EQ(map.groups, (std::vector<Group>{{"n1", true, -1}, {"n2", false, 0}, {"n3", false, 1}}));
    EXPECT_EQ(map.entities.at(1).brushes.at(0).place.group, 2);
    EXPECT_EQ(map.entities.at(1).keys.pairs.size(), 1U);
    EXPECT_EQ(map.entities.at(4).place.group, 2);
    EXPECT_EQ(map.entities.at(5).place.group, -1);
}

TEST_F(MapParsing, OmittedEditorLayersAreLeftOutWithAllTheyHold) {
    const Keys omit{{"_tb_layer_omit_from_export", "1"}};
    const std::string inside =
        group("_tb_group", "2", {{"_tb_layer", "1"}}) + light({0, 0, 0}, 1, {{"_tb_group", "2"}});
    const Map map = parse(world(room()) + group("_tb_layer", "1", omit) + inside + playerStart());
    ASSERT_EQ(map.entities.size(), 2U);
    EXPECT_EQ(map.entities[1].place.entity, 4);
    EXPECT_TRUE(map.groups.empty());

    const Map other = parse(world(room(), omit) + group("_tb_layer", "1") + inside + playerStart());
    ASSERT_EQ(other.entities.size(), 4U);
    EXPECT_TRUE(other.entities[0].brushes.empty());
    EXPECT_TRUE(other.entities[3].keys.isLight());
}

TEST_F(MapParsing, MendsWhatItCanWithAWarning) {
    EXPECT_EQ(firstBrush("{\n( 0 0 0 ) ( 1 1 1 ) ( 2 2 2 ) a 0 0 0 1 1\n" + kFloor + "a 0 0 0 1 1 }").faces.size(), 1U);
    EXPECT_EQ(face("a -nan(ind) 1.#QNAN0 0 1 1").projection.offset, DVec2(0));
    const Map map = parse(playerStart() + world("") + world(room()));
    EXPECT_TRUE(map.entities[0].keys.is("worldspawn") && map.entities[2].keys.is("func_group"));
    ASSERT_EQ(diagnostics.messages().size(), 3U);
    EXPECT_EQ(diagnostics.messages()[0].where.line, 4);
}

TEST_F(MapParsing, ErrorsNameThePlaceAndTheCause) {
    const Keys cases{
        {"", "a.map: the map is empty"},
        {playerStart(), "no worldspawn"},
        {"\xFF\xFE{", "UTF-16"},
        {"IBSP.", "compiled BSP"},
        {world("") + "/* x", "a.map:4: this /* comment"},
        {"{\n\"a\" \"b\n\"c\" \"d\"\n}", "a.map:2: entity 0: \"b\" has no closing quote"},
        {"{\n\"a\"\n\"c\" \"d\"\n}", "a.map:2: entity 0: the key \"a\" needs a value"},
        {"{\n\"a\" \"b\"\n" + playerStart(), "the } that ends this entity"},
        {"{\n{\n( 0 0", "cut short"},
        {world("") + entity("a", {}, "{\n}\n{\n( 0,5 0 0 )"), "a.map:9: entity 1, brush 1: expected a number with a"},
        {world("{ ( 1e10 0 0 )"), "beyond the limit"},
        {world("{ terrainDef { } }"), "\"terrainDef\" is not a kind"},
        {world("{ patchDef2 { a ( 4 3 0 0 0 )"), "4 x 3 points"},
        {world("{ patchDef2 { a ( 3 1000001 0 0 0 )"), "from 3 to 255"},
        {world("") + group("_tb_group", "1", {{"_tb_group", "1"}}), "inside itself"},
        {world("{" + repeated(kFloor + "a 0 0 0 1 1\n", kMaxBrushFaces + 1)), "more than 1024 faces"},
        {world(repeated("\"a\" \"b\"\n", kMaxEntityKeys)), "more than 4096 keys"},
        {world("{" + kFloor + std::string(kMaxTextureNameBytes + 1, 'a')), "more than 1024 bytes"},
        {repeated("{}", kMaxMapEntities + 1), "entities in the map"},
        {world(repeated("{}", kMaxMapBrushes + 1)), "brushes and patches in the map"},
    };
    for (const auto& [text, message] : cases)
        EXPECT_THAT(errorOf(text), HasSubstr(message));
}

TEST_F(MapParsing, AMapWithAWrongByteGivesPlanesOrAnError) {
    const std::string clean = world(box({0, 0, 0}, {8, 8, 8}) + patch(3, std::vector<DVec3>(9, DVec3{0})));
    const std::string_view symbols = "{}()[]\"\\/*e9- \n";
    std::mt19937 random(3);
    for (int i = 0; i < 2000; ++i) {
        std::string text = clean;
        text[random() % text.size()] = symbols[random() % symbols.size()];
        Map map;
        if (const std::string error = errorText([&] { map = parse(text); }); map.entities.empty()) {
            EXPECT_TRUE(error.starts_with("a.map:")) << error;
            continue;
        }
        for (const MapBrush& brush : map.entities[0].brushes)
            for (const MapFace& found : brush.faces)
                EXPECT_NEAR(glm::length(found.plane.normal), 1, 1e-12);
    }
}

TEST(EntityKeys, ReadNumbersAndEditInPlace) {
    Entity keys{{{"Light", "300 x"}, {"origin", "1 2"}, {"spawnflags", "4294967295"}, {"light", "5"}}};
    EXPECT_EQ(keys.number({"_light", "light"}), 300);
    EXPECT_FALSE(keys.vector({"origin"}));
    EXPECT_EQ(keys.spawnflags(), -1);
    keys.set("ORIGIN", "1 2 3");
    keys.erase("LIGHT");
    EXPECT_EQ(keys.origin(), DVec3(1, 2, 3));
    EXPECT_EQ(keys.pairs.size(), 2U);
}

} // namespace
} // namespace q3kiln::test
