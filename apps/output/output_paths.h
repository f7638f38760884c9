#pragma once

#include "apps/input/level_input.h"

namespace q3kiln {

/// The file to write: `requested`, which must end in one of `extensions`, or else `name` in a folder.
std::filesystem::path outputPath(const std::filesystem::path& requested, const std::filesystem::path& defaultFolder,
                                 const std::string& name, const std::vector<std::string>& extensions);

/// Where a changed BSP goes: to `requested`, or else back in place.
std::filesystem::path rewrittenPath(const LevelInput& input, const std::filesystem::path& requested);

std::filesystem::path portalFileOf(std::filesystem::path bsp);

void removeIfPresent(const std::filesystem::path& file);

} // namespace q3kiln
