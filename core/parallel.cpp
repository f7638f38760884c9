#include "core/parallel.h"

#include "core/platform/denormals.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

namespace q3kiln {

// Isolation keeps a waiting thread from picking up outer work, which could need a lock that the thread holds.
// Each loop has a context of its own too: else a throw in outer work would end it early, and its caller would go on
// with half of its results.

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body) {
    const auto run = [&](const tbb::blocked_range<std::size_t>& range) {
        const DenormalMode mode(DenormalMode::Flushed);
        for (std::size_t i = range.begin(); i < range.end(); ++i)
            body(i);
    };
    if (count <= 1)
        return run({0, count});
    tbb::task_group_context own(tbb::task_group_context::isolated);
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count), run, own); });
}

void parallelForRanges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body) {
    parallelFor((count + kItemsInRange - 1) / kItemsInRange,
                [&](std::size_t run) { body(run * kItemsInRange, std::min(count, (run + 1) * kItemsInRange)); });
}

void parallelInvoke(const std::function<void()>& first, const std::function<void()>& second) {
    tbb::task_group_context own(tbb::task_group_context::isolated);
    tbb::this_task_arena::isolate([&] { tbb::parallel_invoke(first, second, own); });
}

void withThreads(int threads, const std::function<void()>& work) {
    if (threads <= 0) {
        work();
        return;
    }
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(threads));
    tbb::task_arena(threads).execute(work);
}

} // namespace q3kiln
