#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace q3kiln {

class StageRunner;

constexpr int kExitDone = 0;
constexpr int kExitFailed = 1;
constexpr int kExitBadUsage = 2;

/// The whole program. `arguments` are UTF-8, without the program's name. Results go to `out`; progress, warnings and
/// errors go to `err`. A `runner` runs vis and light in place of this process. Returns the exit status.
int runCommandLine(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err,
                   bool errIsTerminal = false, StageRunner* runner = nullptr);

} // namespace q3kiln
