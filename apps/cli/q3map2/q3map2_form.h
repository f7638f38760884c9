#pragma once

#include "apps/job/requests.h"

#include <string>
#include <vector>

namespace q3kiln {

/// Whether the line starts, after the flags that both forms take, with a single-dash option or a .map file.
bool isQ3map2Form(const std::vector<std::string>& arguments);

/// Translates one of q3map2's command lines, with q3map2's defaults. Throws UsageError.
Invocation parseQ3map2Form(const std::vector<std::string>& arguments);

} // namespace q3kiln
