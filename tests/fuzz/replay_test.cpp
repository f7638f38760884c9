#include "q3kiln/core/files.h"
#include "targets.h"

#include <gtest/gtest.h>

namespace q3kiln::test {
namespace {

TEST(Fuzzing, EveryTargetAcceptsItsSeeds) {
    for (const fuzz::Target& target : fuzz::kTargets)
        for (const std::string& seed : fuzz::seedsOf(target))
            EXPECT_TRUE(target.run(seed)) << target.name << ": " << seed.substr(0, 80);
}

TEST(Fuzzing, NoFindingComesBack) {
    int replayed = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(Q3KILN_SOURCE_DIR "/fuzz/findings")) {
        for (const fuzz::Target& target : fuzz::kTargets) {
            if (entry.path().parent_path().filename() == target.name) {
                EXPECT_NO_THROW(target.run(readFile(entry.path()))) << entry.path();
                ++replayed;
            }
        }
    }
    EXPECT_GT(replayed, 0);
}

} // namespace
} // namespace q3kiln::test
