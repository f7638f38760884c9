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
    tbb::task_group_context own(tbb::task_group_context::isolated);
    const auto run = [&](const tbb::blocked_range<std::size_t>& range) {
        const DenormalMode mode(DenormalMode::Flushed);
        for (std::size_t i = range.begin(); i < range.end(); ++i)
            body(i);
    };
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count), run, own); });
}

void parallelForRanges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body) {
    constexpr std::size_t kRun = 2048;
    parallelFor((count + kRun - 1) / kRun,
                [&](std::size_t run) { body(run * kRun, std::min(count, (run + 1) * kRun)); });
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
