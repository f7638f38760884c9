#pragma once

#include "apps/cli/native/flags.h"

namespace q3kiln {

/// docs/reference.md: the flags of `syntax`, every key, and q3map2's options.
std::string referencePage(const ProgramSyntax& syntax);

} // namespace q3kiln
