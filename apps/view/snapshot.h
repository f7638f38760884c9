#pragma once

#include "q3kiln/apps/commands.h"
#include "q3kiln/apps/view/picker.h"

#include <filesystem>
#include <string>
#include <vector>

namespace q3kiln {

/// All that the page shows of one state of a level. It is never changed, so any thread may read it.
struct Snapshot {
    std::string glb; ///< in map units
    std::vector<DVec3> leakPath;
    Picker picker;
};

/// Reads the BSP, or builds the map in memory, and describes the level in `job.report`. Writes no file. Throws Error.
Snapshot makeSnapshot(const ViewRequest& request, Job& job);

/// The files whose change calls for a new snapshot. The first is the input, or the pk3 that holds it.
std::vector<std::filesystem::path> snapshotSources(const ViewRequest& request);

} // namespace q3kiln
