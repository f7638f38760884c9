#include "bsp/level/geometry_limits.h"

#include "bsp/level/mesh.h"

#include <fmt/core.h>

namespace q3kiln {

std::size_t patchVertexCount(const Surface& surface, float maxError) {
    if (surface.type != SurfaceType::Patch)
        return 0;
    const PatchCuts cuts = patchCuts(surface, maxError);
    return cuts.x.size() * cuts.y.size();
}

void checkPatchVertices(std::size_t count, const Location& where) {
    if (count > kMaxPatchVertices)
        throw Error(fmt::format("as triangles, the patches would have {} vertices, and the limit is {}; use fewer or "
                                "flatter ones, or cut them less finely",
                                count, kMaxPatchVertices),
                    where);
}

void checkPatchVertices(const Level& level, const Location& where, float maxError) {
    std::size_t count = 0;
    for (const Surface& surface : level.surfaces)
        count += patchVertexCount(surface, maxError);
    checkPatchVertices(count, where);
}

} // namespace q3kiln
