#pragma once

#include "apps/cli/command_line.h"

#include <sstream>
#include <string>
#include <vector>

namespace q3kiln::test {

using Words = std::vector<std::string>;

/// `line` split at its spaces.
inline Words words(const std::string& line) {
    std::istringstream stream(line);
    Words result;
    for (std::string word; stream >> word;)
        result.push_back(word);
    return result;
}

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

inline Outcome runProgram(const Words& arguments) {
    std::ostringstream out;
    std::ostringstream err;
    const int status = runCommandLine(arguments, out, err);
    return {status, out.str(), err.str()};
}

} // namespace q3kiln::test
