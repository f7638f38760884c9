#pragma once

#include "apps/ranks/communicator.h"

namespace q3kiln {

/// Starts MPI, runs `work` on a thread of its own with a Communicator that reaches the other ranks, and ends MPI. The
/// calling thread makes every MPI call.
void withMpi(const std::function<void(Communicator&)>& work);

} // namespace q3kiln
