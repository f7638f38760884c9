#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace q3kiln {

enum class LightRange {
    Clamped,    ///< light never brightens a texture
    Overbright, ///< up to twice the texture
    Hdr,        ///< no limit, in EXR
};

enum class Engine { None, Unreal, Godot, Blender, Three };

enum class LightmapUvs {
    TexCoord,
    Colour, ///< in the vertex colours, for engines with one UV set
};

struct ExportOptions {
    Engine engine = Engine::None;
    /// Puts all light in the vertices, where any viewer shows it.
    bool preview = false;
    LightRange range = LightRange::Clamped;
    /// Stored light is multiplied by 2 to this power.
    int overbrightBits = 2;
    /// Whether the atlas has a tile number in its name, and that tile's offset in its UVs.
    bool udim = true;
    /// The first UDIM tile. Unset: the one that the level's name starts with, or else 1001.
    std::optional<int> udimTile;
    /// Without tile number or extension. Unset: after the level.
    std::optional<std::string> atlasName;
    double metresPerUnit = 0.0254;
    /// A power of two. Light that needs more goes on into the next tiles.
    int maxAtlasSize = 4096;
    /// The side of every tile, in place of maxAtlasSize. Unset: each is as small as it can be.
    std::optional<int> atlasSize;
    LightmapUvs lightmapUvs = LightmapUvs::TexCoord;
    /// How far a patch's triangles may stray from its curve, in map units.
    float patchError = 1;
    bool baseTextures = true;
    bool sky = true;
    bool lightgrid = true;
    bool collision = false;
    bool punctualLights = false;
    /// Surfaces whose texture matches one of these patterns are left out.
    std::vector<std::string> dropTextures;
    /// For textures/base/wall, {name} is base_wall, {path} is base/wall and {base} is wall. Unset: as the engine likes.
    std::optional<std::string> materialPattern;
    /// For Godot: by the class of an entity, the scene or the script that it gets, from the project's root.
    std::map<std::string, std::string> entityScenes;
};

/// Throws Error if an option is out of range, or does not go with another or with a .glb, as exportLevel would. It lets
/// a caller fail before a long bake.
void checkExportOptions(const ExportOptions& options, bool glb);

} // namespace q3kiln
