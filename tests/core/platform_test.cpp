#include "core/parallel.h"
#include "core/platform/confined.h"
#include "core/platform/file_access.h"
#include "core/platform/process.h"
#include "core/platform/vectorised.h"
#include "q3kiln/core/files.h"
#include "tests/support/error_text.h"
#include "tests/support/test_map.h"

#include <gmock/gmock.h>

#include <atomic>
#include <cmath>
#include <fstream>
#include <future>
#include <thread>

namespace q3kiln::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using namespace std::chrono_literals;

std::string twice(const std::string& text) {
    return text + text;
}

std::string errorOf(ConfinedWork work) {
    return errorText([&] { runConfined(work, "", twice); });
}

TEST(Confined, AnswersQuestions) {
    const std::string large(1 << 20, '\n');
    const ConfinedWork askTwice = [](const std::string& input, const Ask& ask) { return ask(ask(input)); };
    EXPECT_TRUE(runConfined(askTwice, large, twice) == twice(twice(large)));
    EXPECT_EQ(errorOf([](const std::string&, const Ask&) -> std::string { throw Error("no good"); }), "no good");
}

TEST(Confined, SurvivesACrash) {
    EXPECT_THAT(errorOf([](const std::string&, const Ask&) -> std::string { std::abort(); }), HasSubstr("crashed"));
    const ConfinedWork readPastTheEnd = [](const std::string& input, const Ask&) {
        return std::string(1, *(input.data() + (std::size_t{1} << 46)));
    };
    EXPECT_THAT(errorOf(readPastTheEnd), HasSubstr("crashed"));
}

TEST(Confined, EndsWorkThatTakesTooMuch) {
    EXPECT_THAT(
        errorOf([](const std::string&, const Ask&) { return std::string(kConfinedMiB << 22, 'x').substr(0, 1); }),
        HasSubstr("more memory"));
    const ConfinedWork spin = [](const std::string&, const Ask&) {
        while (processSeconds() < 4 * kConfinedSeconds) {
        }
        return std::string();
    };
    EXPECT_THAT(errorOf(spin), HasSubstr("or time"));
}

TEST(Process, CountsOnlyTheTimeThatItRuns) {
    const double start = processSeconds();
    std::this_thread::sleep_for(300ms);
    EXPECT_LT(processSeconds() - start, 0.1);
}

bool keepsDenormals() {
    const volatile float denormal = 1e-40F;
    return denormal * 2 != 0;
}

TEST(Denormals, AreZeroInParallelWorkAlone) {
    std::atomic<int> kept = 0;
    std::atomic<int> keptForTheHost = 0;
    Diagnostics diagnostics;
    diagnostics.onMessage = [&](const Message&) { keptForTheHost += keepsDenormals() ? 1 : 0; };
    parallelFor(100, [&](std::size_t i) {
        diagnostics.note(std::to_string(i));
        kept += keepsDenormals() ? 1 : 0;
    });
    EXPECT_EQ(kept, 0);
    EXPECT_EQ(keptForTheHost, 100);
    EXPECT_TRUE(keepsDenormals());
}

using Floats = std::array<float, 64>;

Floats lengthsFrom(const Floats& values, float other) {
    Floats lengths;
    for (std::size_t i = 0; i < values.size(); ++i)
        lengths[i] = std::sqrt(values[i] * values[i] + other * other);
    return lengths;
}

TEST(Vectors, EveryVersionThatCanRunGivesTheSameBits) {
    Floats values;
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = 1 / (0.3F + static_cast<float>(i));
    for (const Vectors vectors : {Vectors::Baseline, Vectors::Avx2, Vectors::Avx512}) {
        if (vectors <= widestVectors()) {
            EXPECT_EQ(withVectors<lengthsFrom>(vectors, values, 0.7F), lengthsFrom(values, 0.7F));
        }
    }
}

TEST(Paths, HaveForwardSlashesAndTakeAnyBytes) {
    EXPECT_EQ(pathText(fs::path("maps") / pathFromText("\xF0\x9F\x94\xA5 a.map")), "maps/\xF0\x9F\x94\xA5 a.map");
    EXPECT_EQ(pathFromText("caf\xE9.tga").extension(), ".tga");
}

TEST(Paths, MayBeLong) {
    const Game game;
    const std::string folder(120, 'f');
    const fs::path file = game.add(folder + '/' + folder + '/' + folder + "/file", "bytes");
    EXPECT_EQ(readFile(file), "bytes");
    EXPECT_EQ(stampOf(file).size, 5U);
}

TEST(FileStamp, TellsApartSavesOfOneSizeWithinASecond) {
    const Game game;
    std::vector<FileStamp> stamps{stampOf(game.folder() / "file")};
    for (const char* text : {"a", "b", "c"}) {
        stamps.push_back(stampOf(game.add("file", text)));
        std::this_thread::sleep_for(40ms);
    }
    EXPECT_EQ(std::ranges::adjacent_find(stamps), stamps.end());
}

TEST(Files, AreReplacedOnceAnotherProgramLetsGo) {
    const Game game;
    const fs::path file = game.add("file", "old");
    std::ifstream held(file);
    [[maybe_unused]] const auto letGo = std::async(std::launch::async, [&] {
        std::this_thread::sleep_for(200ms);
        held.close();
    });
    writeFile(file, "new");
    EXPECT_EQ(readFile(file), "new");
}

TEST(Files, AWriterWaitsItsTurnAndThenClearsWhatAKilledRunLeft) {
    const Game game;
    const fs::path left = game.add("out/.q3kiln-0123456789abcdef.tmp", "");
    std::optional<LockFile> other(game.folder() / "out/.q3kiln.lock");
    ASSERT_EQ(other->state(), LockFile::State::Held);
    std::future<fs::path> written = std::async(std::launch::async, [&] { return game.add("out/file", ""); });
    EXPECT_EQ(written.wait_for(100ms), std::future_status::timeout);
    EXPECT_TRUE(fs::exists(left));
    other.reset();
    EXPECT_EQ(std::vector<fs::path>(fs::directory_iterator(written.get().parent_path()), {}).size(), 1U);
}

TEST(Files, ARenameThatFailsPutsTheOldFilesBack) {
    const Game game;
    const fs::path old = game.add("out/old", "old");
    const fs::path folder = old.parent_path();
    EXPECT_THROW(writeFiles({{old, "new"}, {folder / "deep/new", "new"}, {folder / std::string(300, 'n'), "new"}}),
                 Error);
    EXPECT_EQ(readFile(old), "old");
    EXPECT_EQ(std::vector<fs::path>(fs::directory_iterator(folder), {}), std::vector{old});
}

TEST(Files, OfTwoWritersToOneFolderOneWinsWholly) {
    const Game game;
    const auto write = [&](const std::string& bytes, bool backwards) {
        std::vector<OutputFile> files(40);
        for (std::size_t i = 0; i < files.size(); ++i)
            files[backwards ? files.size() - 1 - i : i] = {game.folder() / "out" / std::to_string(i), bytes};
        writeFiles(files);
    };
    for (int round = 0; round < 10; ++round) {
        std::future<void> other = std::async(std::launch::async, write, "one", false);
        write("two", true);
        other.get();
        ASSERT_EQ(readFile(game.folder() / "out/0"), readFile(game.folder() / "out/39"));
    }
}

} // namespace
} // namespace q3kiln::test
