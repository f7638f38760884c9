#include "apps/cli/command_line.h"
#include "apps/mpi/mpi_transport.h"
#include "apps/ranks/follower.h"
#include "apps/ranks/leader.h"
#include "core/platform/process.h"
#include "core/platform/stop_signals.h"
#include "core/text.h"

#include <cstdlib>
#include <iostream>

namespace {

/// Unless told otherwise, Open MPI binds a rank to one core or one socket, and all its threads with it. A rank that has
/// a machine to itself takes back every core that the system allows it.
void undoDefaultBinding() {
    const char* ranksHere = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    if (ranksHere == nullptr || std::string_view(ranksHere) != "1" ||
        std::getenv("OMPI_MCA_orte_bound_at_launch") == nullptr)
        return;
    for (const char* choice : {"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_set",
                               "OMPI_MCA_hwloc_base_cpu_list", "OMPI_MCA_orte_rankfile"})
        if (std::getenv(choice) != nullptr)
            return;
    const char* mapping = std::getenv("OMPI_MCA_rmaps_base_mapping_policy");
    if (mapping == nullptr || !q3kiln::matchesPattern(mapping, "*pe=*"))
        q3kiln::useEveryCore();
}

/// When a rank dies, mpirun sends the others SIGTERM.
constexpr const char* kTerminated =
    "error: the job was stopped before it finished, because a rank died or mpirun was interrupted\n";

} // namespace

int main(int argc, char** argv) {
    using namespace q3kiln;
    const std::vector<std::string> arguments = startProgram(argc, argv);
    undoDefaultBinding();
    int status = kExitDone;
    withMpi([&](Communicator& communicator) {
        if (communicator.rank != kLeaderRank) {
            follow(communicator);
            return;
        }
        explainTermination(kTerminated, kExitFailed);
        stopOnlyBetweenWrites();
        Leader leader(communicator);
        status = runCommandLine(arguments, std::cout, std::cerr, errorsGoToTerminal(), &leader);
    });
    return status;
}
