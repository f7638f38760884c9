#include "tests/apps/busy_map.h"
#include "tests/apps/cli.h"

#include "q3kiln/core/files.h"

#include <gmock/gmock.h>

#include <chrono>
#include <csignal>
#include <map>
#include <thread>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace q3kiln::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

/// Rank 0 runs in the game's folder, and is given relative paths. The others run in an empty one, with no arguments.
class Mpi : public testing::Test {
protected:
    Mpi() {
        addBusyMap(game);
        fs::create_directory(at("elsewhere"));
        fs::create_directory(at("session"));
    }

    std::string at(const std::string& name) const { return pathText(game.folder() / name); }

    pid_t start(int ranks, const std::string& line, const Words& follower = {Q3KILN_MPI}) const {
        Words command{"env",
                      "OMPI_MCA_mca_base_param_files=" +
                          pathText(fs::path(Q3KILN_SOURCE_DIR) / "tests/mpi/one_machine.conf"),
                      "OMPI_MCA_orte_tmpdir_base=" + at("session"),
                      "HWLOC_COMPONENTS=-gl",
                      "ASAN_OPTIONS=detect_leaks=0", // Open MPI leaks, in plug-ins that it has unloaded by then
                      Q3KILN_MPIRUN,
                      "--oversubscribe",
                      "--timeout",
                      "120"};
        const auto append = [&](const Words& more) { command.insert(command.end(), more.begin(), more.end()); };
        if (geteuid() == 0)
            append({"--allow-run-as-root"});
        append({"-n", "1", "-wdir", at(""), Q3KILN_MPI});
        append(words(line));
        if (ranks > 1) {
            append({":", "-n", std::to_string(ranks - 1), "-wdir", at("elsewhere")});
            append(follower);
        }
        std::vector<char*> arguments;
        for (std::string& word : command)
            arguments.push_back(word.data());
        arguments.push_back(nullptr);

        posix_spawn_file_actions_t streams;
        posix_spawn_file_actions_init(&streams);
        posix_spawn_file_actions_addopen(&streams, 0, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&streams, 1, at("out.txt").c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
        posix_spawn_file_actions_addopen(&streams, 2, at("err.txt").c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
        pid_t process = 0;
        const int failure = posix_spawnp(&process, arguments[0], &streams, nullptr, arguments.data(), environ);
        posix_spawn_file_actions_destroy(&streams);
        if (failure != 0)
            throw Error("mpirun cannot be started");
        return process;
    }

    Outcome finish(pid_t process) const {
        int status = 0;
        waitpid(process, &status, 0);
        return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, readFile(at("out.txt")), readFile(at("err.txt"))};
    }

    Outcome succeed(int ranks, const std::string& line) const {
        Outcome outcome = finish(start(ranks, line));
        EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome.err;
        return outcome;
    }

    void runLocally(const std::string& command, const std::string& input, const std::string& output) const {
        const Outcome outcome = runProgram({command, at(input), "-o", at(output)});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
    }

    std::map<fs::path, std::string> filesIn(const std::string& folder) const {
        std::map<fs::path, std::string> files;
        for (const auto& entry : fs::recursive_directory_iterator(at(folder)))
            if (entry.is_regular_file())
                files[fs::relative(entry, at(folder))] = readFile(entry);
        return files;
    }

    Game game;
};

class MpiRanks : public Mpi, public testing::WithParamInterface<int> {};

TEST_P(MpiRanks, WriteTheSameBytesAsALocalRun) {
    runLocally("bsp", "maps/busy.map", "maps/busy.bsp");
    for (const auto& [command, input, output] : {std::array<std::string, 3>{"vis", "maps/busy.bsp", "/vis.bsp"},
                                                 {"light", "maps/busy.bsp", "/light.bsp"},
                                                 {"build", "maps/busy.map", "/build"}}) {
        runLocally(command, input, "local" + output);
        const Outcome outcome =
            succeed(GetParam(), std::string(command).append(" ").append(input).append(" -o spread").append(output));
        EXPECT_THAT(outcome.out, HasSubstr("Rank " + std::to_string(GetParam() - 1) + " on "));
    }
    EXPECT_GE(filesIn("local").size(), 5);
    EXPECT_TRUE(filesIn("spread") == filesIn("local"));
    EXPECT_TRUE(fs::is_empty(at("elsewhere")));
}

INSTANTIATE_TEST_SUITE_P(OneToThree, MpiRanks, testing::Values(1, 2, 3));

TEST_F(Mpi, TheReportListsEachRank) {
    const std::string json = succeed(2, "build maps/busy.map -o out --json --threads 3").out;
    EXPECT_THAT(json, testing::ContainsRegex(R"("ranks":\[\{"host":"[^"]+","threads":3,"items":\{"vis":[0-9]+,)"
                                             R"([^]]*\},\{"host":"[^"]+","threads":3,[^]]*"bytesSent":[1-9])"));
}

TEST_F(Mpi, AnErrorIsPrintedOnce) {
    const Outcome outcome = finish(start(3, "light maps/missing.bsp"));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("error: maps/missing.bsp"));
    EXPECT_EQ(outcome.err.find("error:"), outcome.err.rfind("error:"));
}

TEST_F(Mpi, AKilledRankEndsTheJobAndLeavesTheOldOutput) {
    runLocally("build", "maps/busy.map", "out");
    const auto before = filesIn("out");
    const pid_t job = start(2, "build maps/busy.map -o out --quality reference --samplesize 1 --threads 1",
                            {"sh", "-c", R"(echo $$ >pid; exec "$0")", Q3KILN_MPI});
    for (int tries = 0; tries < 6000 && readFile(at("err.txt")).find("direct light") == std::string::npos; ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    kill(std::stoi(readFile(at("elsewhere/pid"))), SIGKILL);

    const Outcome outcome = finish(job);
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("error: the job was stopped before it finished, because a rank died"));
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr("rank 1"));
    EXPECT_THAT(outcome.out, Not(HasSubstr("Wrote")));
    EXPECT_TRUE(filesIn("out") == before);
}

} // namespace
} // namespace q3kiln::test
