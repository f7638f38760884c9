#pragma once

#include "apps/job/requests.h"

#include <string>
#include <vector>

namespace q3kiln {

/// Understands `q3kiln COMMAND FILE [--flag ...]`. Throws UsageError.
Invocation parseNativeForm(const std::vector<std::string>& arguments);

} // namespace q3kiln
