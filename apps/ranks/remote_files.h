#pragma once

#include "apps/ranks/communicator.h"
#include "bsp/assets/file_system.h"

namespace q3kiln {

/// The leader's game folders and packs, as another rank sees them. Each file is fetched when it is read.
FileSources remoteSources(const std::vector<std::size_t>& sourcesInFolder, Communicator& communicator);

/// The leader's reply to an AskForFolder or an AskForFile.
std::string answerAboutFiles(RankMessage question, const FileSources& sources);

} // namespace q3kiln
