#include "tests/support/test_map.h"

#include "bsp/level/level_queries.h"
#include "bsp/settings/compile_settings.h"
#include "bsp/settings/entity_keys.h"

#include <gmock/gmock.h>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;

TEST(Key, TheFirstOfItsNamesThatAnEntityHasWins) {
    const Key key{.names = "_size size _s", .byDefault = "7"};
    EXPECT_EQ(key.number({{{"_S", "3"}, {"SIZE", "2"}}}), 2);
    EXPECT_EQ(key.number({{{"_s", "3 and more"}}}), 3);
    EXPECT_EQ(key.number({{{"_size", "big"}, {"_s", "3"}}}), 7);
    EXPECT_EQ(key.given({}), std::nullopt);
    EXPECT_EQ(key.vector({{{"size", "2"}}}), DVec3(2));
    EXPECT_EQ((Key{.names = "c", .type = KeyType::Colour, .byDefault = "1 2 3"}.vector({{{"c", "5"}}})),
              DVec3(1, 2, 3));
}

TEST(Key, ANumberIsClampedUnlessItIsIgnored) {
    const auto read = [](Ignored ignored, const char* value) {
        return Key{.names = "k", .byDefault = "3", .range = {1, 4}, .ignored = ignored}.number({{{"k", value}}});
    };
    EXPECT_EQ(read(Ignored::None, "0"), 1);
    EXPECT_EQ(read(Ignored::None, "9"), 4);
    EXPECT_EQ(read(Ignored::Zero, "0"), 3);
    EXPECT_EQ(read(Ignored::Zero, "-2"), 1);
    EXPECT_EQ(read(Ignored::NotPositive, "-2"), 3);
    EXPECT_EQ(read(Ignored::NotPositive, "0.5"), 1);
    EXPECT_EQ(read(Ignored::OutOfRange, "9"), 3);
    EXPECT_EQ(read(Ignored::OutOfRange, "4"), 4);
}

TEST(Key, HasTheLastWordOverAFlag) {
    const auto over = [](KeyType type, const char* value, double flag) {
        return Key{.names = "k", .type = type}.over({{{"k", value}}}, flag);
    };
    for (const KeyType type : {KeyType::Number, KeyType::Factor, KeyType::Limit, KeyType::Switch, KeyType::Tristate}) {
        EXPECT_EQ(over(type, "", 1), 1);
        EXPECT_EQ(over(type, "word", 1), 1);
    }
    EXPECT_EQ(over(KeyType::Number, "3", 8), 3);
    EXPECT_EQ(over(KeyType::Factor, "3", 8), 24);
    EXPECT_EQ(over(KeyType::Limit, "3", 8), 3);
    EXPECT_EQ(over(KeyType::Limit, "3", 2), 2);
    EXPECT_EQ(over(KeyType::Switch, "1", 0), 1);
    EXPECT_EQ(over(KeyType::Switch, "0", 1), 1);
    EXPECT_EQ(over(KeyType::Tristate, "0", 1), 1);
    EXPECT_EQ(over(KeyType::Tristate, "-1", 1), 0);
    EXPECT_EQ(over(KeyType::Tristate, "2", 0), 1);
}

TEST(Key, DeclaresTheDefaultsThatALevelHas) {
    const BakeSettings bake;
    EXPECT_EQ(surfaceKey("_lightmapscale").number({}), bake.sampleScale);
    EXPECT_EQ(surfaceKey("_receiveShadows").number({}), bake.receiveShadows);
    EXPECT_EQ(surfaceKey("_shadeangle").number({}), bake.shadeAngle);
    EXPECT_EQ(surfaceKey("_lightmapStretch").number({}), bake.charting.stretch);
    EXPECT_EQ(ownLightKey("_diffuseboost").number({}), bake.diffuseBoost);
    EXPECT_EQ(ownLightKey("_lightboost").number({}), bake.lightBoost);
    EXPECT_EQ(worldKey("gridsize").vector({}), DVec3(GridLayout{}.spacing));
}

TEST(Key, ItsNumbersAreCheckedUnderEveryName) {
    Game game;
    game.compile(world(room(), {{"_ls", "fine"}, {"_keepLights", "yes"}, {"_sunlight_color2", "1 1"}}) + playerStart() +
                 entity("item", {{"min", "5"}, {"_textscale", "big"}}));
    EXPECT_THAT(game.messages(), HasSubstr(R"("fine", and is ignored; write a number)"));
    EXPECT_THAT(game.messages(), HasSubstr(R"("yes", and is ignored; write a number)"));
    EXPECT_THAT(game.messages(), HasSubstr(R"("1 1", and is ignored; write three numbers)"));
    EXPECT_EQ(game.diagnostics.messages().size(), 3U) << game.messages();
}

TEST(Setting, IsSetByItsName) {
    CompileOptions options{.mergeSurfaces = false};
    const std::vector<SettingGroup> groups{compileSettings(options)};
    assign(groups, "samplesize", {"4"});
    assign(groups, "flares", {});
    assign(groups, "no-merge", {"false"});
    assign(groups, "no-fog", {"true"});
    EXPECT_EQ(options.sampleSize, 4);
    EXPECT_TRUE(options.flares && options.mergeSurfaces && !options.fog);
    EXPECT_EQ(valueText(settingNamed(groups, "samplesize").field), "4");

    const auto refusal = [&](const char* name, const std::vector<std::string>& values) -> std::string {
        try {
            assign(groups, name, values);
        } catch (const Error& error) {
            return error.text();
        }
        return "";
    };
    EXPECT_EQ(refusal("samplesize", {"0"}), "samplesize needs a number from 0.25 to 4096, not 0");
    EXPECT_EQ(refusal("samplesize", {}), "samplesize needs 1 value");
    EXPECT_THAT(refusal("most-vertices", {"64.5"}), HasSubstr("needs a whole number"));
    EXPECT_EQ(refusal("flares", {"maybe"}), R"(flares needs true|false, not "maybe")");
    EXPECT_EQ(refusal("flare", {}), R"(there is no setting "flare")");
    EXPECT_EQ(options.sampleSize, 4);
}

TEST(Setting, TakesWorldspawnsKey) {
    EXPECT_TRUE(withWorldKeys(CompileOptions{}, {{{"_KEEPLIGHTS", "1"}}}).keepLights);
    EXPECT_FALSE(withWorldKeys(CompileOptions{}, {{{"_keepLights", "1"}}}).keepModels);
    // As in q3map2, whose -keeplights overwrites the key.
    EXPECT_TRUE(withWorldKeys(CompileOptions{.keepLights = true}, {{{"_keepLights", "0"}}}).keepLights);
}

} // namespace
} // namespace q3kiln::test
