#include "bsp/file/own_pages.h"

#include "bsp/level/light_styles.h"

#include <algorithm>
#include <map>
#include <utility>

namespace q3kiln {
namespace {

struct Cutting {
    int surface;
    IVec2 min;
    IVec2 size;
};

/// The texels that a surface reads, and one more all round.
Cutting cuttingOf(int number, const Level& level) {
    const Surface& surface = level.surfaces[number];
    const Image& page = level.lightmaps[surface.lightmap[0]];
    const IVec2 size(page.width, page.height);
    IVec2 min = size;
    IVec2 max{0};
    for (const TexelBox& box : texelBoxes(surface, 0, size)) {
        min = glm::min(min, box.min);
        max = glm::max(max, box.max);
    }
    return {number, min - 1, glm::max(max - min, 0) + 3};
}

/// On shelves, the tallest first.
void shelve(std::vector<Cutting> cuttings, const IVec2& size, Level& level, OwnPages& own) {
    std::ranges::stable_sort(cuttings, std::greater{}, [](const Cutting& cutting) { return cutting.size.y; });
    IVec2 at = size;
    int shelfHeight = 0;
    for (const auto& [number, min, extent] : cuttings) {
        if (at.x + extent.x > size.x)
            at = {0, at.y + std::exchange(shelfHeight, extent.y)};
        if (at.y + extent.y > size.y) {
            own.pages.emplace_back(size.x, size.y, Rgba8{0, 0, 0, 255});
            at = IVec2{0};
        }
        Surface& surface = level.surfaces[number];
        const Image& from = level.lightmaps[surface.lightmap[0]];
        for (int y = 0; y < extent.y; ++y)
            for (int x = 0; x < extent.x; ++x)
                own.pages.back().at(at.x + x, at.y + y) = texelNear(from, min + IVec2(x, y));
        for (Vertex& vertex : surface.vertices)
            vertex.lightmapUv[0] = (vertex.lightmapUv[0] * Vec2(from.width, from.height) + Vec2(at - min)) / Vec2(size);
        own.pageOf[number] = static_cast<int>(own.pages.size()) - 1;
        at.x += extent.x;
    }
}

} // namespace

OwnPageSizes ownPageSizes(const Level& level, const Assets& assets) {
    OwnPageSizes sizes;
    for (std::size_t i = 0; i < level.shaders.size() && !level.lightmaps.empty(); ++i) {
        const std::optional<IVec2>& size = assets.shader(level.shaders[i].name).light.pageSize;
        if (size && *size != IVec2(level.lightmaps[0].width, level.lightmaps[0].height)) {
            sizes.resize(level.shaders.size());
            sizes[i] = size;
        }
    }
    return sizes;
}

OwnPages moveToOwnPages(Level& level, const OwnPageSizes& sizes) {
    std::map<std::pair<int, int>, std::vector<Cutting>> bySize;
    for (int number = 0; number < std::ssize(level.surfaces) && !sizes.empty(); ++number) {
        const Surface& surface = level.surfaces[number];
        const std::optional<IVec2>& size = sizes[surface.shader];
        if (!size || surface.lightmap[0] < 0 || styleCount(surface) > 1)
            continue;
        if (const Cutting cutting = cuttingOf(number, level); glm::min(cutting.size, *size) == cutting.size)
            bySize[{size->x, size->y}].push_back(cutting);
    }
    OwnPages own{.pageOf = std::vector(level.surfaces.size(), kNoLightmap)};
    for (auto& [size, cuttings] : bySize)
        shelve(std::move(cuttings), {size.first, size.second}, level, own);
    return own;
}

} // namespace q3kiln
