#include "fuzz/targets.h"
#include "q3kiln/core/files.h"

#include <gtest/gtest.h>

namespace q3kiln::test {
namespace {

TEST(Fuzzing, EveryTargetAcceptsItsSeedsAndNoFindingComesBack) {
    const std::filesystem::path findings = Q3KILN_SOURCE_DIR "/fuzz/findings";
    for (const fuzz::Target& target : fuzz::kTargets) {
        for (const std::string& seed : fuzz::seedsOf(target))
            EXPECT_TRUE(target.run(seed)) << target.name << ": " << seed.substr(0, 80);
        std::error_code none;
        for (const auto& entry : std::filesystem::directory_iterator(findings / target.name, none))
            EXPECT_NO_THROW(target.run(readFile(entry.path()))) << entry.path();
    }
}

} // namespace
} // namespace q3kiln::test
