#pragma once

#include "apps/ranks/communicator.h"

namespace q3kiln {

/// All that a rank other than 0 does: it helps with each stage that the Leader starts, until that tells it to stop. It
/// opens no file and prints nothing. An error goes to the leader.
void follow(Communicator& communicator);

} // namespace q3kiln
