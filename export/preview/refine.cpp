#include "export/preview/refine.h"

#include "bsp/shading/texture.h"
#include "core/parallel.h"

#include <algorithm>
#include <cmath>

namespace q3kiln {
namespace {

using Triangle = std::array<LitCorner, 3>;
/// The positions of its ends, in an order that both of its triangles agree on.
using Edge = std::array<std::array<float, 3>, 2>;

constexpr float kShortestCutLuxels = 1.5F;
/// Enough to halve both sides of the largest page down to a luxel.
constexpr int kMaxRounds = 32;

Edge edgeOf(const Triangle& triangle, int from) {
    const Vec3& a = triangle[from].position;
    const Vec3& b = triangle[(from + 1) % 3].position;
    const Edge edge{{{a.x, a.y, a.z}, {b.x, b.y, b.z}}};
    return edge[0] < edge[1] ? edge : Edge{edge[1], edge[0]};
}

Vec3 lightAt(const Image& lightmap, const Vec2& uv) {
    return shading::sampleBilinear(lightmap, uv, false);
}

/// The edge, from that corner, at which to cut a triangle whose light strays too far; -1 if there is none.
int edgeToCut(const Triangle& triangle, const Image& lightmap, float tolerance) {
    const Vec2 size(lightmap.width, lightmap.height);
    std::array<float, 3> luxels{};
    for (int i = 0; i < 3; ++i)
        luxels[i] = glm::length((triangle[(i + 1) % 3].lightmapUv - triangle[i].lightmapUv) * size);
    const auto [shortest, longest] = std::ranges::minmax_element(luxels);
    if (*longest < kShortestCutLuxels)
        return -1;

    // Rows of samples, a luxel apart, lie parallel to the shortest edge.
    const auto first = shortest - luxels.begin();
    const LitCorner& a = triangle[first];
    const LitCorner& b = triangle[(first + 1) % 3];
    const LitCorner& apex = triangle[(first + 2) % 3];
    const int rows = static_cast<int>(std::ceil(*longest));
    for (int row = 1; row <= rows; ++row) {
        const float along = static_cast<float>(row) / static_cast<float>(rows);
        const int steps = std::max(static_cast<int>(std::ceil(*shortest * along)), 1);
        for (int step = 0; step <= steps; ++step) {
            const float across = static_cast<float>(step) / static_cast<float>(steps);
            const auto mix = [&](const auto& atA, const auto& atB, const auto& atApex) {
                return glm::mix(atApex, glm::mix(atA, atB, across), along);
            };
            // A viewer interpolates linear light, which is about the square of this.
            const Vec3 shown = glm::sqrt(mix(a.light * a.light, b.light * b.light, apex.light * apex.light));
            const Vec3 wanted = lightAt(lightmap, mix(a.lightmapUv, b.lightmapUv, apex.lightmapUv));
            if (largest(glm::abs(shown - wanted)) > tolerance)
                return static_cast<int>(longest - luxels.begin());
        }
    }
    return -1;
}

LitCorner midpoint(const LitCorner& a, const LitCorner& b, const Image* lightmap) {
    const Vec2 uv = (a.lightmapUv + b.lightmapUv) / 2.0F;
    return {.position = (a.position + b.position) / 2.0F,
            .normal = a.normal == b.normal ? a.normal : unitOr(a.normal + b.normal, a.normal),
            .st = (a.st + b.st) / 2.0F,
            .lightmapUv = uv,
            .light = lightmap != nullptr ? lightAt(*lightmap, uv) : (a.light + b.light) / 2.0F};
}

/// Appends the pieces of `triangle`, whose edge from corner i is cut if `cuts[i]`. The longest goes first.
void cut(const Triangle& triangle, const std::array<bool, 3>& cuts, const Image* lightmap, std::vector<Triangle>& out) {
    int chosen = -1;
    float longest = -1;
    for (int i = 0; i < 3; ++i) {
        if (const float length = glm::distance(triangle[i].position, triangle[(i + 1) % 3].position);
            cuts[i] && length > longest) {
            longest = length;
            chosen = i;
        }
    }
    if (chosen < 0)
        return out.push_back(triangle);
    const int next = (chosen + 1) % 3;
    const int last = (chosen + 2) % 3;
    const LitCorner middle = midpoint(triangle[chosen], triangle[next], lightmap);
    cut({triangle[chosen], middle, triangle[last]}, {false, false, cuts[last]}, lightmap, out);
    cut({middle, triangle[next], triangle[last]}, {false, cuts[next], false}, lightmap, out);
}

/// Cuts a part's triangles at `edges`, which are sorted. Returns how many stay whole; those come first.
std::size_t cutAt(const std::vector<Edge>& edges, LitTriangles& part) {
    std::vector<Triangle> pieces;
    std::erase_if(part.triangles, [&](const Triangle& triangle) {
        std::array<bool, 3> cuts{};
        for (int i = 0; i < 3; ++i)
            cuts[i] = std::ranges::binary_search(edges, edgeOf(triangle, i));
        if (cuts == std::array<bool, 3>{})
            return false;
        cut(triangle, cuts, part.lightmap, pieces);
        return true;
    });
    const std::size_t whole = part.triangles.size();
    part.triangles.insert(part.triangles.end(), pieces.begin(), pieces.end());
    return whole;
}

} // namespace

void refineToLight(std::vector<LitTriangles>& parts, float tolerance) {
    for (LitTriangles& part : parts)
        for (Triangle& triangle : part.triangles)
            for (LitCorner& corner : triangle)
                corner.light = part.lightmap != nullptr ? lightAt(*part.lightmap, corner.lightmapUv) : corner.light;

    std::vector<std::size_t> checked(parts.size());
    for (int round = 0; round < kMaxRounds; ++round) {
        std::vector<std::vector<Edge>> wanted(parts.size());
        parallelFor(parts.size(), [&](std::size_t i) {
            const LitTriangles& part = parts[i];
            for (std::size_t t = checked[i]; part.lightmap != nullptr && t < part.triangles.size(); ++t)
                if (const int edge = edgeToCut(part.triangles[t], *part.lightmap, tolerance); edge >= 0)
                    wanted[i].push_back(edgeOf(part.triangles[t], edge));
        });
        std::vector<Edge> edges;
        for (const std::vector<Edge>& some : wanted)
            edges.insert(edges.end(), some.begin(), some.end());
        if (edges.empty())
            return;
        std::ranges::sort(edges);
        parallelFor(parts.size(), [&](std::size_t i) { checked[i] = cutAt(edges, parts[i]); });
    }
}

} // namespace q3kiln
