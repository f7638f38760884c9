#pragma once

#include "apps/ranks/post.h"

namespace q3kiln {

/// Starts MPI, runs `work` on a thread of its own with a Post that reaches the other ranks, and ends MPI. The calling
/// thread makes every MPI call.
void withMpi(const std::function<void(Post&)>& work);

} // namespace q3kiln
