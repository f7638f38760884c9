#pragma once

#include "export/scene/export_memory.h"
#include "q3kiln/export/export.h"

#include <string>

namespace q3kiln {

/// The level as a scene, not yet welded. Its first images are the lightmap tiles, in order; base textures go into
/// `textureFolder`. The options must have passed checkExportOptions.
Scene buildScene(const Level& level, const std::string& name, const std::string& textureFolder, const Assets& assets,
                 const ExportOptions& options, Diagnostics& diagnostics, const Lighting* lighting = nullptr,
                 ExportMemory* memory = nullptr);

} // namespace q3kiln
