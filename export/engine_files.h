#pragma once

#include "core/embedded_file.h"

namespace q3kiln {

/// Every file below export/engines, by its path from there. three/ holds only q3kiln.js, its modules bundled.
std::span<const EmbeddedFile> engineFiles();

} // namespace q3kiln
