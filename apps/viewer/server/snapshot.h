#pragma once

#include "apps/job/job.h"
#include "apps/viewer/server/picker.h"
#include "apps/watch/live_map.h"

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

class SnapshotMaker {
public:
    explicit SnapshotMaker(ViewRequest request);

    /// Reads the BSP, or brings the map up to date in memory, and describes the level in `job.report`. Writes no file.
    /// Throws Error.
    Snapshot make(Job& job);
    /// Null for a BSP.
    LiveMap* map() { return live_ ? &*live_ : nullptr; }
    /// Whether a shader or an image that a BSP's view shows has changed. A map watches its own.
    bool pollAssets() { return !live_ && watched_.isDue() && watched_.poll(assetFolders_); }

private:
    ViewRequest request_;
    ExportOptions look_; ///< with the project's defaults
    std::optional<LiveMap> live_;
    WatchedAssets watched_;
    std::vector<std::filesystem::path> assetFolders_;
};

/// The files whose change calls for a new snapshot. The first is the input, or the pk3 that holds it.
std::vector<std::filesystem::path> snapshotSources(const ViewRequest& request);

} // namespace q3kiln
