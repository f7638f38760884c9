#include "bsp/level/scenery.h"

namespace q3kiln {

std::vector<bool> scenerySurfaces(const Level& level) {
    // A surface may be listed as far away as its shader moves it, and a sprite as far as it turns.
    constexpr float kMargin = 256;
    std::vector<Bounds> bounds(level.surfaces.size());
    for (std::size_t i = 0; i < bounds.size(); ++i)
        for (const Vertex& vertex : level.surfaces[i].vertices)
            bounds[i].add(vertex.position);
    std::vector<bool> scenery(bounds.size());
    for (const Leaf& leaf : level.leaves) {
        const Bounds around = Bounds{Vec3(leaf.bounds.min), Vec3(leaf.bounds.max)}.grown(kMargin);
        for (const int surface : leaf.surfaces)
            if (leaf.cluster >= 0 && surface < level.models[0].surfaceCount && !bounds[surface].empty() &&
                !bounds[surface].overlaps(around))
                scenery[surface] = true;
    }
    return scenery;
}

} // namespace q3kiln
