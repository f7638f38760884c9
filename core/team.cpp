#include "q3kiln/core/team.h"

#include "core/parallel.h"

#include <tbb/task_arena.h>

namespace q3kiln {

Team& Team::alone() {
    static Team team;
    return team;
}

void Team::share(const SharedPass& pass) {
    parallelFor(pass.count, [&](std::size_t item) {
        pass.work(item);
        if (pass.progress != nullptr)
            pass.progress->advance();
    });
}

void Team::collect(const std::function<void()>& work, const std::function<void(Archive&)>& /*result*/) {
    work();
}

void Team::broadcast(const std::function<void(Archive&)>& /*values*/) {}

void Team::agree(const std::string& /*what*/, const std::function<void(Checksum&)>& /*facts*/) {}

int threadCount() {
    return tbb::this_task_arena::max_concurrency();
}

} // namespace q3kiln
