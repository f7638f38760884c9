#pragma once

#include "apps/input/level_input.h"
#include "apps/job/job.h"
#include "bsp/project/project.h"

namespace q3kiln {

/// The user's folders, then `implied`, with the model importer confined. Throws Error if one of the user's does not
/// exist.
AssetOptions assetOptions(const std::vector<std::filesystem::path>& implied, const Job& job);

/// Those of a BSP's place and project.
AssetOptions assetOptions(const LevelInput& input, Job& job);
Assets openAssets(const LevelInput& input, Job& job);

/// Also names its dialect in the job's report.
Project projectOf(const LevelInput& input, Job& job);

/// Opens a BSP's assets, and with them restores what it leaves to generated shaders.
Assets openAssets(LevelInput& input, OldLight light, Job& job);

} // namespace q3kiln
