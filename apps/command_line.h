#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace q3kiln {

constexpr int kExitDone = 0;
constexpr int kExitFailed = 1;
constexpr int kExitBadUsage = 2;

/// The whole program. `arguments` are UTF-8, without the program's name. Results go to `out`; progress, warnings and
/// errors go to `err`. Returns the exit status.
int runCommandLine(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err,
                   bool errIsTerminal = false);

} // namespace q3kiln
