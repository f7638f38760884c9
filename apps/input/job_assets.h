#pragma once

#include "apps/input/level_input.h"
#include "apps/job/job.h"

namespace q3kiln {

/// The user's folders, then `implied`, with the model importer confined. Throws Error if one of the user's does not
/// exist.
AssetOptions assetOptions(const std::vector<std::filesystem::path>& implied, const Job& job);

Assets openAssets(const std::vector<std::filesystem::path>& implied, Job& job);

/// Opens a BSP's assets, and with them restores what it leaves to generated shaders.
Assets openAssets(LevelInput& input, OldLight light, Job& job);

} // namespace q3kiln
