#pragma once

#include "apps/output/outputs.h"

namespace q3kiln {

/// The minimap of the level `name` as `image`, a TGA or a PNG, and its description if the request asks for one.
Outputs minimapFiles(const Minimap& minimap, const std::string& name, const std::filesystem::path& image,
                     const MinimapRequest& request);

} // namespace q3kiln
