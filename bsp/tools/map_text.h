#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/map/map.h"

#include <array>

namespace q3kiln {

/// A face as a map writes it.
struct WrittenFace {
    std::array<DVec3, 3> points{}; ///< clockwise, seen from outside
    std::string shader;
    std::optional<TextureProjection> projection; ///< in repeats; with none, the editor's default
};

struct WrittenBrush {
    std::vector<WrittenFace> faces;
    bool detail = false;
};

struct WrittenEntity {
    Entity keys;
    std::vector<WrittenBrush> brushes;
    std::vector<MapPatch> patches;
};

/// How a map aligns its textures. The classic form cannot shear one, and so may only come near.
enum class MapForm { Valve, BrushPrimitives, Classic };

/// `assets` gives the sizes of the textures.
std::string mapText(const std::vector<WrittenEntity>& entities, MapForm form, const Assets& assets);

} // namespace q3kiln
