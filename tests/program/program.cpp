#include "tests/program/program.h"

#include "tests/apps/cli.h"

#include <algorithm>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define Q3KILN_ASAN
#endif
#endif

namespace q3kiln::test {
namespace {

void cap() {
#if defined(__SANITIZE_ADDRESS__) || defined(Q3KILN_ASAN)
    // The sanitizer reserves terabytes of addresses, and is several times slower.
    const char* options = std::getenv("ASAN_OPTIONS");
    setenv("ASAN_OPTIONS", (std::string(options != nullptr ? options : "") + ":hard_rss_limit_mb=2048").c_str(), 1);
    const rlimit seconds{200, 200};
#else
    const rlimit memory{1 << 30, 1 << 30};
    setrlimit(RLIMIT_AS, &memory);
    const rlimit seconds{20, 20};
#endif
    setrlimit(RLIMIT_CPU, &seconds);
}

} // namespace

Ending Program::run(const std::string& line, const std::function<void()>& prepare) const {
    Words arguments = words("q3kiln --threads 2 " + line);
    std::vector<char*> pointers;
    for (std::string& argument : arguments) {
        std::ranges::replace(argument, '~', ' ');
        pointers.push_back(argument.data());
    }
    pointers.push_back(nullptr);
    const std::filesystem::path out = game.folder() / "stdout";
    const std::filesystem::path err = game.folder() / "stderr";
    const pid_t child = fork();
    if (child == 0) {
        // Opened first, since `prepare` may give up the right to reach it.
        const int program = open(Q3KILN_PROGRAM, O_RDONLY);
        dup2(creat(out.c_str(), 0600), STDOUT_FILENO);
        dup2(creat(err.c_str(), 0600), STDERR_FILENO);
        if (chdir(game.folder().c_str()) == 0) {
            cap();
            prepare();
            fexecve(program, pointers.data(), environ);
        }
        _exit(127);
    }
    int how = 0;
    waitpid(child, &how, 0);
    return {WIFEXITED(how) ? WEXITSTATUS(how) : -1, WIFSIGNALED(how) ? WTERMSIG(how) : 0, readFile(out), readFile(err)};
}

Tree Program::tree(const std::string& folder) const {
    const std::filesystem::path root = game.folder() / pathFromText(folder);
    Tree files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root))
        files[pathText(entry.path().lexically_relative(root))] = entry.is_directory() ? "" : readFile(entry.path());
    return files;
}

void Program::expectError(const std::string& line, const std::string& cause) const {
    const Ending ending = run("--quiet " + line);
    EXPECT_EQ(ending.status, 1) << cause << ": signal " << ending.signal;
    const std::string error = ending.err.substr(std::min(ending.err.find("error: "), ending.err.size()));
    EXPECT_THAT(error, testing::HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(error, '\n'), 1) << ending.err;
}

void Program::expectWarning(const std::string& line, const std::string& cause) const {
    const Ending ending = run(line);
    EXPECT_EQ(ending.status, 0) << cause << ": signal " << ending.signal << ", " << ending.err;
    EXPECT_THAT(ending.err, testing::HasSubstr(cause));
}

} // namespace q3kiln::test
