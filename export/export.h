#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/files.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace q3kiln {

enum class LightRange {
    Clamped,    ///< light never brightens a texture
    Overbright, ///< up to twice the texture
};

struct ExportOptions {
    LightRange range = LightRange::Clamped;
    /// Stored light is multiplied by 2 to this power.
    int overbrightBits = 2;
    /// The first UDIM tile. Unset: the one that the level's name starts with, or else 1001.
    std::optional<int> udimTile;
    double metresPerUnit = 0.0254;
    int maxAtlasSize = 4096;
    bool baseTextures = true;
    /// Surfaces whose texture matches one of these patterns are left out.
    std::vector<std::string> dropTextures;
    std::string materialPattern = "{name}";
};

/// The glTF or GLB at `target`, first, and the files beside it. `name` is the level's, without folder or extension.
std::vector<OutputFile> exportLevel(const Level& level, const std::string& name, const std::filesystem::path& target,
                                    const Assets& assets, const ExportOptions& options, Diagnostics& diagnostics);

} // namespace q3kiln
