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
    /// A power of two. Light that needs more goes on into the next tiles.
    int maxAtlasSize = 4096;
    /// How far a patch's triangles may stray from its curve, in map units.
    float patchError = 1;
    bool baseTextures = true;
    /// Surfaces whose texture matches one of these patterns are left out.
    std::vector<std::string> dropTextures;
    /// For textures/base/wall, {name} is base_wall, {path} is base/wall and {base} is wall.
    std::string materialPattern = "{name}";
};

/// Throws Error if an option is out of range, as exportLevel would. It lets a caller fail before a long bake.
void checkExportOptions(const ExportOptions& options);

/// The glTF or GLB at `target`, first, and the files beside it. `name` is the level's, without folder or extension.
/// Throws Error if an option is out of range or `target` is neither a .gltf nor a .glb.
std::vector<OutputFile> exportLevel(const Level& level, const std::string& name, const std::filesystem::path& target,
                                    const Assets& assets, const ExportOptions& options, Diagnostics& diagnostics);

} // namespace q3kiln
