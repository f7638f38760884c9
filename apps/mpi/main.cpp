#include "apps/cli/command_line.h"
#include "apps/cli/heap.h"
#include "apps/mpi/mpi_transport.h"
#include "apps/ranks/follower.h"
#include "apps/ranks/leader.h"
#include "core/stop_signals.h"

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <iostream>

#include <sched.h>
#include <unistd.h>

namespace {

/// Unless told otherwise, Open MPI binds a rank to one core or one socket, and all its threads with it. A rank that has
/// a machine to itself takes back every core that the system allows it.
void undoDefaultBinding() {
#ifdef __linux__
    const char* ranksHere = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    if (ranksHere == nullptr || std::string_view(ranksHere) != "1" ||
        std::getenv("OMPI_MCA_orte_bound_at_launch") == nullptr)
        return;
    for (const char* choice : {"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_set",
                               "OMPI_MCA_hwloc_base_cpu_list", "OMPI_MCA_orte_rankfile"})
        if (std::getenv(choice) != nullptr)
            return;
    const char* mapping = std::getenv("OMPI_MCA_rmaps_base_mapping_policy");
    if (mapping != nullptr && strcasestr(mapping, "pe=") != nullptr)
        return;
    cpu_set_t all;
    std::memset(&all, 0xff, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
#endif
}

/// When a rank dies, mpirun sends the others SIGTERM.
void explainAndExit(int /*signal*/) {
    constexpr std::string_view kText =
        "error: the job was stopped before it finished, because a rank died or mpirun was interrupted\n";
    [[maybe_unused]] const auto written = write(STDERR_FILENO, kText.data(), kText.size());
    _exit(q3kiln::kExitFailed);
}

} // namespace

int main(int argc, char** argv) {
    using namespace q3kiln;
    undoDefaultBinding();
    keepFreedMemory();
    int status = kExitDone;
    withMpi([&](Communicator& communicator) {
        if (communicator.rank != kLeaderRank) {
            follow(communicator);
            return;
        }
        std::signal(SIGTERM, explainAndExit);
        stopOnlyBetweenWrites();
        Leader leader(communicator);
        status = runCommandLine({argv + 1, argv + argc}, std::cout, std::cerr, isatty(STDERR_FILENO) != 0, &leader);
    });
    return status;
}
