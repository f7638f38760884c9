#pragma once

#include "q3kiln/core/files.h"

#include <optional>

namespace q3kiln {

/// A whole game configuration whose compile profiles run `program`. Paths are relative to its folder.
std::vector<OutputFile> trenchBroomFiles(const std::filesystem::path& program);

/// Another game's file of compile profiles, if it has one, with those of ours that it lacks after its own. Nothing if
/// it lacks none. Throws Error for a file that is not understood.
std::optional<std::string> withOurProfiles(const std::optional<OutputFile>& theirs,
                                           const std::filesystem::path& program);

} // namespace q3kiln
