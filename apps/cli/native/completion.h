#pragma once

#include "apps/cli/native/flags.h"

#include <string>

namespace q3kiln {

enum class Shell { Bash, Zsh, Fish };

/// The script that makes `shell` complete these commands, their flags and the flags' values. What a value may be is
/// read from its name: `a|b` in lower case, DIR, MAP, BSP, FILE or OUT.ext.
std::string completionScript(const ProgramSyntax& syntax, Shell shell);

} // namespace q3kiln
