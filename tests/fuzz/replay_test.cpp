#include "fuzz/targets.h"
#include "q3kiln/core/files.h"

#include <gmock/gmock.h>

#include <fstream>
#include <map>

namespace q3kiln::test {
namespace {

const std::filesystem::path kDamaged = Q3KILN_SOURCE_DIR "/fuzz/damaged";

struct Outcome {
    bool accepted = false;
    std::string words; ///< from one of its messages
};

/// By the file's name.
std::map<std::string, Outcome> expectedOutcomes(std::string_view target) {
    std::map<std::string, Outcome> outcomes;
    std::ifstream lines(kDamaged / (std::string(target) + ".txt"));
    for (std::string file, verdict, words; std::getline(lines >> file >> verdict >> std::ws, words);) {
        EXPECT_THAT(verdict, testing::AnyOf("accepted", "refused")) << file;
        outcomes[file] = {verdict == "accepted", words};
    }
    return outcomes;
}

class Fuzzing : public testing::TestWithParam<std::size_t> {
protected:
    const fuzz::Target& target = fuzz::kTargets[GetParam()];
};

TEST_P(Fuzzing, SeedsAreAccepted) {
    const std::vector<std::string> seeds = fuzz::seedsOf(target);
    ASSERT_FALSE(seeds.empty());
    for (const std::string& seed : seeds) {
        Diagnostics diagnostics;
        EXPECT_TRUE(target.run(seed, diagnostics)) << seed.substr(0, 80);
    }
}

TEST_P(Fuzzing, EachDamagedInputHasItsOutcome) {
    const std::map<std::string, Outcome> outcomes = expectedOutcomes(target.name);
    std::vector<std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(kDamaged / target.name))
        files.push_back(pathText(entry.path().filename()));
    ASSERT_FALSE(files.empty());
    EXPECT_EQ(files.size(), outcomes.size());
    for (const std::string& file : files) {
        SCOPED_TRACE(file);
        Diagnostics diagnostics;
        const bool accepted = target.run(readFile(kDamaged / target.name / file), diagnostics);
        std::string messages;
        for (const Message& message : diagnostics.messages())
            messages += withLocation(message.where, message.text) + '\n';
        if (const auto expected = outcomes.find(file); expected == outcomes.end()) {
            ADD_FAILURE() << "it needs a line in " << target.name << ".txt: " << file
                          << (accepted ? " accepted " : " refused ") << messages;
        } else {
            EXPECT_EQ(accepted, expected->second.accepted) << messages;
            EXPECT_THAT(messages, testing::HasSubstr(expected->second.words));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Targets, Fuzzing, testing::Range<std::size_t>(0, fuzz::kTargets.size()),
                         [](const auto& test) { return std::string(fuzz::kTargets[test.param].name); });

} // namespace
} // namespace q3kiln::test
