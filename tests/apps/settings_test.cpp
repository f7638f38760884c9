#include "tests/apps/cli.h"
#include "tests/support/test_map.h"

#include "apps/cli/native/native_form.h"
#include "apps/cli/q3map2/options.h"
#include "apps/settings/command_settings.h"
#include "apps/settings/described_keys.h"
#include "core/text.h"
#include "light/settings/light_settings.h"
#include "q3kiln/core/files.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;

LightOptions combined(const std::string& flags, const Keys& keys) {
    return withWorldKeys(std::get<LightRequest>(parseNativeForm(words("light x " + flags)).requests.at(0)).light,
                         {keys});
}

TEST(FlagsAndKeys, ANumberWinsOverItsFlag) {
    const LightOptions light = combined("--dirt-depth 32 --dirt-gain 2 --probe-spacing 64",
                                        {{"_dirtdepth", "48"}, {"_dirtfull", "7"}, {"_probespacing", "1"}});
    EXPECT_EQ(light.dirt, (DirtOptions{.depth = 48, .gain = 2}));
    EXPECT_EQ(light.layers.probeSpacing, 8);
    EXPECT_EQ(combined("", {}), kNativeLight);
}

TEST(FlagsAndKeys, AFactorMultipliesItAndALimitCapsIt) {
    const LightOptions light =
        combined("--bounce-scale 2 --area-scale 3 --diffuse-boost 4 --level-scale 2",
                 {{"_bouncescale", "1.5"}, {"_surflightscale", "2"}, {"_diffuseboost", "-1"}, {"_levelscale", "3"}});
    EXPECT_EQ(light.bounceScale, 3);
    EXPECT_EQ(light.sources.areaScale, 6);
    EXPECT_EQ(light.diffuseBoost, 0);
    EXPECT_EQ(light.levelScale, 4);
    EXPECT_EQ(combined("--level-scale 2", {{"_levelscale", "0"}}).levelScale, 2);
    EXPECT_EQ(combined("--level-scale 0.25", {{"_levelscale", "8"}}).levelScale, 2);
    EXPECT_EQ(combined("", {{"_bounces", "2.9"}}).bounces, 2);
    EXPECT_EQ(combined("--bounces 1", {{"_bounces", "4"}}).bounces, 1);
}

TEST(FlagsAndKeys, AListAddsToItAndZeroLeavesASwitch) {
    const LayerOptions layers =
        combined("--light-layers direct --probes", {{"_lightlayers", "occlusion"}, {"_probes", "0"}}).layers;
    EXPECT_EQ(layers, (LayerOptions{.direct = true, .occlusion = true, .probes = true}));
    EXPECT_TRUE(combined("--dirt", {{"_dirt", "0"}}).dirt);
    EXPECT_FALSE(combined("--dirt", {{"_dirt", "-1"}}).dirt);
    EXPECT_FALSE(combined("", {{"_dirtdepth", "48"}}).dirt);
    EXPECT_EQ(combined("", {{"_dirtdepth", "48"}, {"_dirt", "1"}}).dirt, DirtOptions{.depth = 48});
}

TEST(FlagsAndKeys, TheNumbersOfTheBakesKeysAreChecked) {
    const Game game;
    const auto map = game.add("a.map", world(room(), {{"_probes", "true"}, {"_dirtgain", "1,5"}}) + playerStart());
    const std::string said = runProgram({"bsp", pathText(map)}).err;
    EXPECT_THAT(said, HasSubstr(R"("true", and is ignored; write a number)"));
    EXPECT_THAT(said, HasSubstr(R"("1,5", and is read only up to the comma)"));
}

TEST(Declarations, NoNameIsTakenTwice) {
    BuildRequest build;
    std::set<std::string_view> names;
    for (const SettingGroup& group : settingsOf(build))
        for (const Setting& setting : group.settings)
            EXPECT_TRUE(names.insert(setting.name).second) << setting.name;

    std::set<std::pair<std::string_view, std::string>> keys;
    for (const DescribedTable& table : describedKeys())
        for (const DescribedKey& described : table.keys)
            for (const std::string& name : words(lowerCase(described.key.names)))
                EXPECT_TRUE(keys.emplace(table.heading, name).second) << name;

    q3map2::Settings settings(gameProfiles().front());
    const std::vector<q3map2::ModeOptions> modes = optionsOf(settings);
    for (std::size_t mode = 1; mode < modes.size(); ++mode) {
        std::set<std::string> options;
        for (const auto* list : {&modes[0].options, &modes[mode].options})
            for (const q3map2::Option& option : *list)
                for (const std::string& name : words(option.names))
                    EXPECT_TRUE(options.insert(name).second) << name;
    }
}

TEST(Declarations, AKeysFlagExistsAndItsDefaultIsInRange) {
    const std::string help = runProgram({"build", "--help-all"}).out;
    for (const DescribedTable& table : describedKeys()) {
        for (const DescribedKey& described : table.keys) {
            EXPECT_THAT(help, HasSubstr(described.flag + ' ')) << described.key.names;
            // The FGD has no way to escape a quote.
            EXPECT_EQ(described.help.find('"'), std::string::npos) << described.key.names;
            const Range range = described.key.range;
            for (const double number : leadingNumbers(described.byDefault))
                EXPECT_TRUE(number >= range.min && number <= range.max) << described.key.names;
        }
    }
}

TEST(Declarations, TheFgdHasEveryKeyButThoseOfTerrainAndClones) {
    const std::string fgd = runProgram({"reference", "fgd"}).out;
    for (const DescribedTable& table : describedKeys()) {
        for (const DescribedKey& described : table.keys) {
            // Other games' keys are for their own FGDs, though some have the names of ours.
            if (table.name.starts_with("quake-") || table.name == "half-life-light" || table.name == "engine-light" ||
                table.name == "solid")
                continue;
            const bool shown = table.name != "terrain" && table.name != "clone" && described.key.name() != "origin";
            EXPECT_EQ(fgd.find(fmt::format("\t{}(", described.key.name())) != std::string::npos, shown)
                << described.key.names;
        }
    }
    EXPECT_THAT(fgd, HasSubstr("\tlight(float) : \"Intensity\" : \"300\" : \"At 300,"));
    EXPECT_THAT(fgd, HasSubstr("\t_dirtdepth(float) : \"Occlusion distance\" : \"128\" : \""));
    EXPECT_THAT(fgd, HasSubstr("\t_bounces(integer) : \"Bounces\" : : \""));
    EXPECT_THAT(fgd, HasSubstr("\t_sun(choices) : \"Sun\" : 0 : \""));
    EXPECT_THAT(fgd, HasSubstr(" =\n\t[\n\t\t\"project\" : \"Project along an axis\"\n"));
    EXPECT_THAT(fgd, HasSubstr("\tspawnflags(flags) =\n\t[\n\t\t1 : \"Linear\" : 0 : \""));
    EXPECT_EQ(fgd.find("\t%"), std::string::npos);
}

TEST(Manual, TheReferenceIsUpToDate) {
    std::string page = readFile(Q3KILN_SOURCE_DIR "/docs/reference.md");
    std::erase(page, '\r');
    EXPECT_TRUE(page == runProgram({"reference", "markdown"}).out)
        << "run: build/bin/q3kiln reference markdown > docs/reference.md";
}

} // namespace
} // namespace q3kiln::test
