#include "apps/job/level_summary.h"

#include "bsp/lights/level_lights.h"
#include "q3kiln/bsp/file/bsp_file.h"

#include <algorithm>

namespace q3kiln {

bool isLit(const Level& level) {
    return !level.lightmaps.empty() || !level.grid.empty();
}

LevelFacts levelFacts(const Level& level, const std::string& name) {
    const Bounds& bounds = level.models.front().bounds;
    return {.name = name,
            .format = formatName(level.format),
            .min = {bounds.min.x, bounds.min.y, bounds.min.z},
            .max = {bounds.max.x, bounds.max.y, bounds.max.z},
            .lit = isLit(level),
            .sealed = level.source ? std::optional(level.source->sealed) : std::nullopt};
}

std::vector<Count> levelCounts(const Level& level) {
    std::size_t patches = 0;
    std::size_t lightmapped = 0;
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    for (const Surface& surface : level.surfaces) {
        patches += surface.type == SurfaceType::Patch ? 1 : 0;
        lightmapped += surface.lightmap[0] != kNoLightmap ? 1 : 0;
        vertices += surface.vertices.size();
        triangles += surface.indices.size() / 3;
    }
    int clusters = 0;
    for (const Leaf& leaf : level.leaves)
        clusters = std::max(clusters, leaf.cluster + 1);
    return {{"entities", "entities", level.entities.size()},
            {"lightEntities", "light entities", lightEntities(level).size()},
            {"models", "models", level.models.size()},
            {"shaders", "shaders", level.shaders.size()},
            {"brushes", "brushes", level.brushes.size()},
            {"planes", "planes", level.planes.size()},
            {"nodes", "nodes", level.nodes.size()},
            {"leaves", "leaves", level.leaves.size()},
            {"clusters", "clusters", static_cast<std::size_t>(clusters)},
            {"visibilityBytes", "bytes of visibility", level.visibility.bits.size()},
            {"fogs", "fogs", level.fogs.size()},
            {"surfaces", "surfaces", level.surfaces.size()},
            {"lightmappedSurfaces", "lightmapped surfaces", lightmapped},
            {"patches", "patches", patches},
            {"vertices", "vertices", vertices},
            {"triangles", "triangles, without patches", triangles},
            {"lightmaps", "lightmap pages", level.lightmaps.size()},
            {"deluxemaps", "deluxemap pages", level.deluxemaps.size()},
            {"gridPoints", "lightgrid points", level.grid.size()}};
}

} // namespace q3kiln
