#include "bsp/fgd/fgd_limits.h"
#include "bsp/project/definitions.h"
#include "q3kiln/core/files.h"
#include "tests/support/error_text.h"

#include <gmock/gmock.h>

#include <regex>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;

std::string sample() {
    return readFile(Q3KILN_SOURCE_DIR "/fuzz/seeds/fgd/all.fgd");
}

Fgd parse(const std::string& text) {
    Diagnostics diagnostics;
    const auto include = [](const std::string& name, const std::string&) {
        return FgdSource{name, "@include \"other.fgd\" @PointClass = included []"};
    };
    return parseFgd({"test.fgd", text}, include, diagnostics);
}

ExpressionValue modelOf(const std::string& classname, const Entity& keys = {}) {
    return evaluate(parse(sample()).classes.at(classname).model.value(), keys);
}

TEST(FgdParser, AClassInheritsTheDefaultsThatItDoesNotReplace) {
    const Entity expected{
        {{"range", "-5"}, {"kind", "2"}, {"folder", "sound\\"}, {"energy", "1.5"}, {"spawnflags", "10"}}};
    const std::string saved = "\xEF\xBB\xBF" + std::regex_replace(sample(), std::regex("\n"), "\r\n");
    for (const std::string& text : {sample(), saved}) {
        const Fgd fgd = parse(text);
        EXPECT_EQ(defaultsOf(fgd.lineageOf("LIGHT_lamp")), expected);
        EXPECT_EQ(fgd.classes.at("light_lamp").keys.at(1).choices.at(2).label, "Other");
        EXPECT_EQ(fgd.classes.at("func_wall").kind, FgdClass::Kind::Solid);
        EXPECT_TRUE(fgd.classes.contains("included"));
    }
}

TEST(FgdParser, ASwitchGivesTheFirstCaseThatHolds) {
    EXPECT_EQ(modelOf("light_lamp", {{{"spawnflags", "3"}}}).text, "off.glb");
    EXPECT_EQ(modelOf("light_lamp", {{{"kind", "2"}, {"broken", "1"}}}).text, ":on.mdl");
    const ExpressionValue floor = modelOf("light_lamp", {{{"kind", "2"}, {"name", "tall"}}});
    EXPECT_EQ(floor["path"].text, "models/tall.glb");
    EXPECT_EQ(floor["scale"].items.at(1).number, 32);
}

TEST(FgdParser, ReadsTheOlderFormsOfModel) {
    EXPECT_EQ(modelOf("older")["path"].text, ":a.mdl");
    EXPECT_EQ(modelOf("older", {{{"spawnflags", "6"}}})["frame"].number, 2);
    EXPECT_EQ(modelOf("older", {{{"style", "big"}}})["path"].text, ":c.mdl");
    EXPECT_EQ(modelOf("keyed", {{{"mdl", "d.mdl"}}})["path"].text, "d.mdl");
    EXPECT_EQ(modelOf("hammer", {{{"model", "e.mdl"}}}).text, "e.mdl");
}

TEST(FgdParser, OperatorsBindAsInC) {
    for (const auto& [text, number] : {std::pair{"1 + 2 * 3 - 4 - 1", 2},
                                       {"1 << 2 | 1", 5},
                                       {"-(2) >= -2 == true", 1},
                                       {"[4, 5][-1] % 3", 2},
                                       {"~5 & 7", 2},
                                       {"absent == ''", 1}}) {
        FgdScanner in(text, "test");
        EXPECT_EQ(evaluate(parseExpression(in), {}).number, number) << text;
    }
}

TEST(FgdParser, RefusesAFileThatIsCutInsideAClass) {
    const std::string text = sample();
    const std::size_t start = text.find("@PointClass base(Lamp)");
    for (std::size_t end = start + 1; end < text.find("]\n@PointClass model"); ++end)
        EXPECT_THAT(errorText([&] { parse(text.substr(0, end)); }), HasSubstr("cut short")) << end;
}

TEST(FgdParser, RefusesWhatIsPastItsLimits) {
    const auto repeated = [](const std::string& text, std::size_t count) {
        std::string all;
        for (std::size_t i = 0; i <= count; ++i)
            all += text;
        return all;
    };
    EXPECT_THAT(errorText([&] { parse(std::string(kMaxFgdBytes + 1, ' ')); }), HasSubstr("16777216 bytes"));
    EXPECT_THAT(errorText([&] { parse(repeated("@include \"a\"", kMaxFgdIncludes)); }), HasSubstr("256 includes"));
    EXPECT_THAT(errorText([&] { parse(repeated("@BaseClass=a[]", kMaxFgdClasses)); }), HasSubstr("32768 classes"));
    EXPECT_THAT(errorText([&] { parse("@BaseClass=a[" + repeated("k(s)", kMaxFgdClassKeys)); }),
                HasSubstr("4096 keys"));
}

} // namespace
} // namespace q3kiln::test
