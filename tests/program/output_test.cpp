#include "tests/program/program.h"

#include <csignal>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

namespace q3kiln::test {
namespace {

using testing::HasSubstr;

constexpr const char* kBuild = "build maps/room.map --quality draft -o out";

/// The folder out holds a build, and the map has changed since.
class Output : public Program {
protected:
    void SetUp() override {
        game.add("maps/room.map", litRoom());
        ASSERT_EQ(run(kBuild).status, 0);
        old = tree("out");
        game.add("maps/room.map", litRoom({.max = {256, 256, 320}, .floor = "test/white"}));
    }

    /// The kernel sends the signal at the moment when the program first does that in the folder.
    Ending signalledAt(int event, int signal, void (*disposition)(int) = SIG_DFL) const {
        return run(kBuild, [&] {
            std::signal(signal, disposition);
            const int folder = open("out", O_RDONLY);
            if (fcntl(folder, F_SETSIG, signal) != 0 || fcntl(folder, F_NOTIFY, event) != 0)
                _exit(1);
        });
    }

    int temporaries() const {
        int count = 0;
        for (const auto& file : tree("out"))
            count += file.first.ends_with(".tmp") ? 1 : 0;
        return count;
    }

    Tree old;
};

class SignalledOutput : public Output {
protected:
    void SetUp() override {
        const int folder = open(game.folder().c_str(), O_RDONLY);
        const bool able = fcntl(folder, F_NOTIFY, 0) == 0;
        close(folder);
        if (!able)
            GTEST_SKIP() << "this kernel has no F_NOTIFY";
        Output::SetUp();
    }
};

TEST_F(Output, AFullDiskKeepsTheOldFilesAndMakesNoFolder) {
    const auto fill = [] {
        const rlimit size{4096, 4096};
        setrlimit(RLIMIT_FSIZE, &size);
    };
    const Ending ending = run(kBuild, fill);
    EXPECT_EQ(ending.status, 1);
    EXPECT_THAT(ending.err, HasSubstr("out/room.bsp: cannot write the file"));
    EXPECT_EQ(run(kBuild + std::string("/new/deeper"), fill).status, 1);
    EXPECT_TRUE(tree("out") == old);
}

TEST_F(Output, AReportThatCannotBeWrittenIsAFailure) {
    const Ending ending = run("--json info out/room.bsp", [] { dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO); });
    EXPECT_EQ(ending.status, 1);
    EXPECT_THAT(ending.err, HasSubstr("standard output"));
}

TEST_F(Output, AReadOnlyFolderKeepsTheOldFiles) {
    using std::filesystem::perms;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(game.folder()))
        permissions(entry.path(), perms::all);
    permissions(game.folder(), perms::all);
    // The textures come last, when the other files are already written.
    const std::filesystem::path locked = game.folder() / "out/room_textures";
    permissions(locked, static_cast<perms>(0555));
    const Ending ending = run(kBuild, [] {
        constexpr uid_t kNobody = 65534;
        if (geteuid() == 0 && setuid(kNobody) != 0)
            _exit(1);
    });
    permissions(locked, perms::all);
    EXPECT_EQ(ending.status, 1);
    EXPECT_THAT(ending.err, HasSubstr("cannot write the file: Permission denied"));
    EXPECT_TRUE(tree("out") == old);
}

TEST_F(SignalledOutput, AStopInMidWriteKeepsTheOldFilesAndLeavesNoLitter) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        EXPECT_EQ(signalledAt(DN_MODIFY, signal).signal, signal);
        EXPECT_TRUE(tree("out") == old) << signal;
    }
}

TEST_F(SignalledOutput, AStopBetweenRenamesWaitsForTheLast) {
    EXPECT_EQ(signalledAt(DN_RENAME, SIGINT).signal, SIGINT);
    const Tree stopped = tree("out");
    EXPECT_EQ(signalledAt(DN_MODIFY, SIGHUP, SIG_IGN).status, 0) << "nohup still works";
    EXPECT_TRUE(stopped == tree("out"));
    EXPECT_FALSE(stopped == old);
}

TEST_F(SignalledOutput, AKillKeepsTheOldFilesAndTheNextRunClearsUp) {
    for (int attempt = 0; attempt < 2; ++attempt) {
        EXPECT_EQ(signalledAt(DN_MODIFY, SIGKILL).signal, SIGKILL);
        EXPECT_EQ(temporaries(), 1);
        EXPECT_TRUE(std::ranges::includes(tree("out"), old));
    }
    EXPECT_EQ(run(kBuild).status, 0);
    EXPECT_EQ(temporaries(), 0);
}

TEST_F(Output, AScriptMayLockTheFolderItself) {
    const int folder = open((game.folder() / "out").c_str(), O_RDONLY | O_CLOEXEC);
    ASSERT_EQ(flock(folder, LOCK_EX), 0);
    EXPECT_EQ(run(kBuild).status, 0);
    close(folder);
}

TEST_F(Output, ANameThatIsTooLongForTheLightmapLeavesNoHalfExport) {
    const std::string name(240, 'n');
    game.add("maps/" + name + ".map", litRoom());
    expectError("build maps/" + name + ".map --quality draft -o out", "too long");
    EXPECT_TRUE(tree("out") == old);
}

} // namespace
} // namespace q3kiln::test
