#pragma once

#include "apps/input/level_input.h"
#include "apps/job/requests.h"

namespace q3kiln {

/// The file to write: `requested`, which must end in one of `extensions`, or else `name` in a folder.
std::filesystem::path outputPath(const std::filesystem::path& requested, const std::filesystem::path& defaultFolder,
                                 const std::string& name, const std::vector<std::string>& extensions);

/// Where a changed BSP goes: to `requested`, or else back in place.
std::filesystem::path rewrittenPath(const LevelInput& input, const std::filesystem::path& requested);

/// `named`, with the usual file for each that it leaves empty.
SideFiles sideFilesOf(const std::filesystem::path& bsp, SideFiles named = {});

void removeIfPresent(const std::filesystem::path& file);

} // namespace q3kiln
