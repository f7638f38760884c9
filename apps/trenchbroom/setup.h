#pragma once

#include "apps/job/job.h"

namespace q3kiln {

/// Installs those files of the game configuration that the user lacks, and changes none that is there. Throws Error.
void setUpTrenchBroom(const SetupRequest& request, Job& job);

} // namespace q3kiln
