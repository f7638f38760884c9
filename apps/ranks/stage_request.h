#pragma once

#include "apps/job/report.h"
#include "apps/ranks/communicator.h"
#include "core/platform/process.h"
#include "q3kiln/bsp/vis/vis.h"
#include "q3kiln/light/light_options.h"

namespace q3kiln {

/// All that a rank needs to run a stage, but for the level and the assets' files.
struct StageRequest {
    std::optional<VisOptions> vis;     ///< one of
    std::optional<LightOptions> light; ///< these two
    int threads = 0;
    bool customInfoParms = false;
    std::string scriptFolder;
    std::string game;
    Dialect dialect = Dialect::Quake3;
    std::vector<std::size_t> sourcesInFolder; ///< the shape of the leader's FileSources
};

std::string packStage(const StageRequest& request, const Level& level);
/// The level comes without its old lightmaps. Throws Error if another version of the program packed it.
std::pair<StageRequest, Level> unpackStage(std::string bytes);

/// What a thread sends to get more items of a pass.
struct WorkWanted {
    std::size_t items = 1;
    int threadsOfRank = 1;
};

struct ItemRun {
    std::size_t first = 0;
    std::size_t end = 0;
};

/// Keeps one rank's account.
class WorkAccount {
public:
    /// Counts the process's time in `work` as shared.
    void timeShared(const std::function<void()>& work);
    void addItems(const std::string& task, std::size_t items);
    RankWork soFar(const Communicator& communicator) const;

private:
    RankWork work_;
    double start_ = processSeconds();
};

void serialize(Archive& archive, RankWork& work);

} // namespace q3kiln
