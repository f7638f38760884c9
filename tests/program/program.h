#pragma once

#include "q3kiln/core/files.h"
#include "tests/support/test_map.h"

#include <gmock/gmock.h>

#include <map>

namespace q3kiln::test {

struct Ending {
    int status = -1; ///< -1 if a signal ended it
    int signal = 0;
    std::string out;
    std::string err;
};

/// From each file's path inside a folder to its bytes. Folders have none.
using Tree = std::map<std::string, std::string>;

/// Runs the real program in a game's folder, with 1 GiB of address space and 20 s of CPU time.
class Program : public testing::Test {
protected:
    /// `line` is split at its spaces, and a ~ stands for a space. `prepare` runs in the new process.
    Ending run(const std::string& line, const std::function<void()>& prepare = [] {}) const;
    Tree tree(const std::string& folder) const;

    /// Status 1 and one error, which holds `cause`.
    void expectError(const std::string& line, const std::string& cause) const;
    /// Status 0, with `cause` among the messages.
    void expectWarning(const std::string& line, const std::string& cause) const;

    static std::string litRoom(const Room& shape = {}) {
        return world(room(shape)) + playerStart() + light({0, 0, 192});
    }

    Game game;
};

} // namespace q3kiln::test
