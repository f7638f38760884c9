#pragma once

#include <cstddef>
#include <functional>

namespace q3kiln {

/// Calls `body(i)` for each i below `count`, in any order and on any thread. An exception reaches the caller.
/// In `body`, denormal numbers are zero.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body);

constexpr std::size_t kItemsInRange = 2048;

/// For work too small to call a function for each item: `body(first, end)` gets runs of a few thousand of them.
void parallelForRanges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body);

/// Runs both, at once if a thread is free.
void parallelInvoke(const std::function<void()>& first, const std::function<void()>& second);

/// Runs `work` with that many threads for its parallel parts; 0 means one for each core.
void withThreads(int threads, const std::function<void()>& work);

} // namespace q3kiln
