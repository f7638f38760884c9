#pragma once

#include "apps/job/job.h"

namespace q3kiln {

/// Serves the viewer, and loads the level again whenever it changes, until Ctrl+C. It announces the address, then each
/// load. Throws Error if it cannot start; a level that fails to load does not end it.
void runView(const ViewRequest& request, Job& job);

} // namespace q3kiln
