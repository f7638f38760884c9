#pragma once

#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"

namespace q3kiln {

/// The .srf in which q3map2's -bsp leaves what its -light needs to know of each surface.
struct SurfaceFile {
    struct Entry {
        std::string shader;
        int entity = 0;
        int castShadows = 1;
        int receiveShadows = 1;
        float sampleSize = 16; ///< with the entity's scale applied; 0 for a surface with no lightmap
        std::optional<Vec3> ambient;
    };
    Entry defaults;
    std::vector<Entry> surfaces;
};

/// Throws Error, naming `file` and the line.
SurfaceFile parseSurfaceFile(std::string_view text, const std::string& file);

/// Sets each surface's bake settings and the entity of its place. Sample sizes become scales of the file's default.
/// Returns false, and changes nothing, if the file describes another level.
bool applySurfaceFile(const SurfaceFile& surfaceFile, const Assets& assets, Level& level);

} // namespace q3kiln
