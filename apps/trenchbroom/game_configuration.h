#pragma once

#include "q3kiln/core/files.h"

namespace q3kiln {

/// A whole game configuration whose compile profiles run `program`. Paths are relative to its folder.
std::vector<OutputFile> trenchBroomFiles(const std::filesystem::path& program);

} // namespace q3kiln
