#pragma once

#include "tests/apps/cli.h"
#include "tests/support/test_map.h"

#include "q3kiln/bsp/file/bsp_file.h"
#include "q3kiln/core/files.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace q3kiln::test {

/// Runs commands on the files of a game. In a line, a word that starts with @ is a path inside the game.
class GameCommands : public testing::Test {
protected:
    std::string at(const std::string& name) const { return pathText(game.folder() / pathFromText(name)); }
    bool has(const std::string& name) const { return std::filesystem::exists(pathFromText(at(name))); }
    std::string bytes(const std::string& name) const { return readFile(pathFromText(at(name))); }
    Level level(const std::string& name) { return decodeBsp(bytes(name), name, game.diagnostics); }

    Outcome attempt(const std::string& line) const {
        Words arguments = words(line);
        for (std::string& word : arguments)
            if (word.starts_with('@'))
                word = at(word.substr(1));
        return runProgram(arguments);
    }
    nlohmann::json succeed(const std::string& line) const {
        const Outcome outcome = attempt("--json " + line);
        EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome.err;
        return nlohmann::json::parse(outcome.out);
    }
    void expectFailure(const std::string& line, const std::string& cause, int status = 1) const {
        const Outcome outcome = attempt(line);
        EXPECT_EQ(outcome.status, status) << line;
        EXPECT_THAT(outcome.err, testing::HasSubstr(cause)) << line;
    }

    Game game;
};

} // namespace q3kiln::test
