#include "apps/settings/export_settings.h"

namespace q3kiln {

using namespace field;

// clang-format off
SettingGroup exportSettings(ExportOptions& options) {
    ExportOptions& o = options;
    return {"Export", {
        {"engine", choice(o.engine, {{"none", Engine::None}, {"unreal", Engine::Unreal}, {"godot", Engine::Godot},
                                     {"blender", Engine::Blender}, {"three", Engine::Three}}),
         "Follow its conventions, and write its script beside the glTF"},
        {"preview", on(o.preview), "Put the light in the vertices, where any viewer shows it"},
        {"range", choice(o.range, {{"clamped", LightRange::Clamped}, {"overbright", LightRange::Overbright},
                                   {"hdr", LightRange::Hdr}}),
         "Whether light may brighten a texture: not, up to twice, or with no limit in EXR"},
        {"overbright-bits", number(o.overbrightBits, {0, 7}), "Stored light is multiplied by 2 to the N"},
        {"udim", number(o.udimTile, {1001, 1999}), "The first UDIM tile [from the level's name, or 1001]"},
        {"no-udim", off(o.udim), "No tile number in the atlas's name, and no offset in its UVs"},
        {"atlas-name", text("NAME", [&o](const std::string& name) { o.atlasName = name; }),
         "The atlas's name, without tile number or extension [after the level]"},
        {"atlas-size", number(o.atlasSize, {16, kMaxImageSide}),
         "Make every tile N x N, a power of two [the smallest that fits]"},
        {"scale", number(o.metresPerUnit, {1e-6, 1e6}), "Metres for each world unit"},
        {"max-atlas-size", number(o.maxAtlasSize, {16, kMaxImageSide}), "The longest side of a tile, a power of two"},
        {"patch-error", number(o.patchError, {0.01, 1024}), "How many units triangles may stray from a curve"},
        {"lightmap-uvs", choice(o.lightmapUvs, {{"texcoord", LightmapUvs::TexCoord}, {"colour", LightmapUvs::Colour}}),
         "In the second UV set, or in the vertex colours"},
        {"collision", on(o.collision), "Add a convex hull for each solid brush, and solid patches"},
        {"lights", on(o.punctualLights), "Add light entities and suns as punctual lights"},
        {"no-textures", off(o.baseTextures), "Leave out the base textures, glow and the sky"},
        {"no-sky", off(o.sky), "Leave the sky out"},
        {"no-lightgrid", off(o.lightgrid), "Leave the lightgrid out"},
        {"drop", text("PATTERN", [&o](const std::string& pattern) { o.dropTextures.push_back(pattern); }),
         "Leave out surfaces whose texture matches, with * and ?; repeatable"},
        {"material-name", text("PATTERN", [&o](const std::string& pattern) { o.materialPattern = pattern; }),
         "Name materials like M_{base} [{name}, or MMI_{name} for Unreal]"},
    }};
}
// clang-format on

} // namespace q3kiln
