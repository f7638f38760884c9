#pragma once

#include "bsp/assets/file_system.h"

#include <map>

namespace q3kiln::fuzz {

/// The keys are the names of the files, in lower case.
std::unique_ptr<FileSource> memoryFiles(std::map<std::string, std::string> files);

/// A game with no disk behind it: the image textures/fuzz/plain, and `script` as its only shader script.
Assets memoryGame(std::string_view script, Diagnostics& diagnostics);

} // namespace q3kiln::fuzz
