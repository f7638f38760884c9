#include "light/survey/page_triangles.h"

#include "bsp/level/level_queries.h"
#include "bsp/level/mesh.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// How far from a texel's centre a lookup still takes enough of it to show: 1/64 of its colour.
constexpr float kReach = 1 - 1.0F / 64;
/// Keeps the products of coordinates finite.
constexpr float kFarOutside = 1e6F;

} // namespace

Vec3 PageTriangle::positionAt(const Vec2& point) const {
    const Vec3 weights = barycentric(uv, point);
    return corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z;
}

std::vector<std::vector<PageTriangle>> pageTriangles(const Level& level, Borrowers borrowers) {
    std::vector<std::vector<PageTriangle>> pages(level.lightmaps.size());
    const std::vector<Vec3> offsets = surfaceOffsets(level);
    for (int number = 0; number < static_cast<int>(level.surfaces.size()); ++number) {
        const Surface& surface = level.surfaces[number];
        if (surface.lightmap[0] == kNoLightmap || surface.type == SurfaceType::Soup ||
            (borrowers == Borrowers::LeftOut && surface.bake.charting.method == Charting::Method::Borrow))
            continue;
        const Mesh mesh = surfaceMesh(surface, kSurveyPatchError);
        for (int slot = 0; slot < kStyleSlots; ++slot) {
            const int page = surface.lightmap[slot];
            if (page == kNoLightmap)
                continue;
            const Vec2 size(level.lightmaps[page].width, level.lightmaps[page].height);
            for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
                PageTriangle& triangle = pages[page].emplace_back(PageTriangle{number, slot});
                for (int corner = 0; corner < 3; ++corner) {
                    const Vertex& vertex = mesh.vertices[mesh.indices[first + corner]];
                    triangle.uv[corner] = glm::clamp(vertex.lightmapUv[slot] * size - 0.5F, -kFarOutside, kFarOutside);
                    triangle.corners[corner] = vertex.position + offsets[number];
                }
            }
        }
    }
    return pages;
}

std::vector<int> texelsRead(const FlatTriangle& uv, const IVec2& pageSize) {
    const Vec2 last = pageSize - 1;
    const IVec2 min = glm::clamp(glm::ceil(glm::min(uv[0], glm::min(uv[1], uv[2])) - kReach), Vec2{0}, last);
    const IVec2 max = glm::clamp(glm::floor(glm::max(uv[0], glm::max(uv[1], uv[2])) + kReach), Vec2{0}, last);
    const float turn = doubleArea(uv) < 0 ? -1 : 1;
    // Within that box, a texel is read unless an edge parts the triangle from the whole square around the texel.
    const auto isRead = [&](const Vec2& texel) {
        return std::ranges::all_of(std::array{0, 1, 2}, [&](int corner) {
            const Vec2 edge = uv[(corner + 1) % 3] - uv[corner];
            return turn * cross(edge, texel - uv[corner]) >= -kReach * (glm::abs(edge.x) + glm::abs(edge.y));
        });
    };
    std::vector<int> texels;
    for (int y = min.y; y <= max.y; ++y)
        for (int x = min.x; x <= max.x; ++x)
            if (isRead(Vec2(x, y)))
                texels.push_back(y * pageSize.x + x);
    if (texels.empty())
        texels.push_back(min.y * pageSize.x + min.x);
    return texels;
}

} // namespace q3kiln
