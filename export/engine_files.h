#pragma once

#include "core/embedded_file.h"

namespace q3kiln {

/// Every file below export/engines, by its path from there.
std::span<const EmbeddedFile> engineFiles();

} // namespace q3kiln
