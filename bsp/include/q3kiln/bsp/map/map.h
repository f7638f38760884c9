#pragma once

#include "q3kiln/bsp/entity.h"
#include "q3kiln/bsp/level.h"
#include "q3kiln/core/diagnostics.h"

#include <string>
#include <string_view>
#include <vector>

namespace q3kiln {

/// Every dialect's texture alignment in one form: s = dot(p, u) + offset.x, t = dot(p, v) + offset.y.
struct TextureProjection {
    DVec3 u{1, 0, 0};
    DVec3 v{0, -1, 0};
    DVec2 offset{0};
    /// Classic and Valve faces give texels, to be divided by the image's size; brush primitives give repeats.
    bool inTexels = true;

    DVec2 at(const DVec3& point, const IVec2& imageSize) const {
        const DVec2 st = DVec2(glm::dot(point, u), glm::dot(point, v)) + offset;
        return inTexels ? st / DVec2(imageSize) : st;
    }
};

/// The three numbers that a face may end with. They mean what they do in Quake 2.
struct FaceFlags {
    std::uint32_t contents = 0;
    std::uint32_t flags = 0;
    float value = 0;
    bool operator==(const FaceFlags&) const = default;
};

struct MapFace {
    DPlane plane;       ///< facing outward
    std::string shader; ///< with "textures/" and forward slashes
    TextureProjection projection;
    bool detail = false;
    int line = 0;
    std::optional<FaceFlags> flags;
};

/// The space behind all its faces. Faces whose points make no plane are already dropped, with a warning; nothing else
/// about its shape is checked.
struct MapBrush {
    std::vector<MapFace> faces;
    MapPlace place;
};

struct PatchControl {
    DVec3 position{0};
    DVec2 st{0};
};

struct MapPatch {
    std::string shader;
    IVec2 size{0};                    ///< odd, at least 3
    std::vector<PatchControl> points; ///< in BSP order: row * size.x + column
    MapPlace place;
};

struct MapEntity {
    Entity keys; ///< without the editor's _tb_ keys
    std::vector<MapBrush> brushes;
    std::vector<MapPatch> patches;
    /// `entity` is its number in the file. `group` is the editor layer or group that it is, or else that it is in.
    MapPlace place;
};

/// A .map file. Editor layers and groups stay func_group entities. What is marked omit-from-export is left out.
struct Map {
    std::string file;                ///< as messages should name it
    std::vector<MapEntity> entities; ///< worldspawn first
    std::vector<Group> groups;
    /// What TrenchBroom wrote after "// Game:" and "// Format:". Empty without that header.
    std::string game;
    std::string format;
    Entity editorKeys; ///< worldspawn's _tb_ keys, such as _tb_textures, _tb_mod and _tb_def

    Location locate(const MapPlace& place) const { return {file, place.line, place.entity, place.brush}; }
};

/// Throws Error, with the line, entity and brush, if `text` is not a map.
Map parseMap(std::string_view text, const std::string& file, Diagnostics& diagnostics);

} // namespace q3kiln
