#include "light/level/store/lit_surfaces.h"

#include "light/level/store/vertex_light.h"

#include <algorithm>
#include <map>

namespace q3kiln {
namespace {

/// Without `packing`, it writes the colours alone.
struct SurfaceWriter {
    int number;
    const PagePacking* packing;
    const Encoded& encoded;
    const StoreJob& job;

    /// Gives the surface the pages and the styles of a chart.
    void adopt(Surface& surface, int chart) const {
        for (std::size_t slot = 0; packing != nullptr && slot < packing->placements[chart].size(); ++slot)
            surface.lightmap[slot] = packing->placements[chart][slot].page;
        surface.styles = encoded.slotsOf(encoded.stylesIn(chart));
    }

    void light(Vertex& vertex, int chart, const Vec2& uv) const {
        const std::vector<int>& styles = encoded.stylesIn(chart);
        for (std::size_t slot = 0; slot < styles.size(); ++slot) {
            if (packing != nullptr)
                vertex.lightmapUv[slot] = pageUv(job.layout.charts[chart], job.lookups.sizes[chart],
                                                 packing->placements[chart][slot], uv, job.options.pageSize);
            setVertexLight(vertex, slot,
                           encoded.vertexColour(styles[slot], encoded.lightAt(styles[slot], chart, uv), number),
                           job.described.surfaces[number]);
        }
    }
};

Vertex vertexWithin(const Surface& surface, int triangle, const Vec3& weights) {
    const auto corner = [&](int which) -> const Vertex& {
        return surface.vertices[surface.indices[3 * triangle + which]];
    };
    const float firstTwo = weights.x + weights.y;
    return mixVertices(mixVertices(corner(0), corner(1), firstTwo > 1e-9F ? weights.y / firstTwo : 0), corner(2),
                       weights.z);
}

/// Which corner of the whole triangle a corner of a part is; 3 for a new point.
int wholeCornerOf(const ChartIndex::Part& piece, int corner, const FlatTriangle& whole) {
    if (piece.place != nullptr) {
        const Vec3& weights = (*piece.place)[corner];
        return weights.x == 1 ? 0 : weights.y == 1 ? 1 : weights.z == 1 ? 2 : 3;
    }
    return piece.uv == whole ? corner : static_cast<int>(std::ranges::find(whole, piece.uv[corner]) - whole.begin());
}

/// The surface as it is before it is lit: no lightmap, and no light in its styled slots.
Surface withoutLight(Surface surface) {
    surface.lightmap = Surface{}.lightmap;
    surface.styles = kSteadyLightOnly;
    for (Vertex& vertex : surface.vertices) {
        vertex.lightmapUv = {};
        std::fill(vertex.colour.begin() + 1, vertex.colour.end(), Rgba8{0});
    }
    return surface;
}

LitSurface withCharts(const SurfaceWriter& writer) {
    const int number = writer.number;
    const ChartIndex& index = writer.job.layout.index;
    Surface whole = withoutLight(writer.job.level.surfaces[number]);
    LitSurface lit;
    if (whole.type == SurfaceType::Patch) {
        const int chart = index.parts(number, 0)[0].chart;
        writer.adopt(whole, chart);
        for (std::size_t control = 0; control < whole.vertices.size(); ++control)
            writer.light(whole.vertices[control], chart, writer.job.described.surfaces[number].controlUv[control]);
        lit.parts.push_back(std::move(whole));
        return lit;
    }

    Surface empty = whole;
    empty.vertices.clear();
    empty.indices.clear();
    struct Known {
        int source; ///< -1 for a new point
        Vec2 uv;
        int vertex;
    };
    std::map<int, std::vector<Known>> knownByChart;
    for (int triangle = 0; triangle < static_cast<int>(whole.indices.size() / 3); ++triangle) {
        for (const ChartIndex::Part& piece : index.parts(number, triangle)) {
            empty.lightmap = whole.lightmap;
            writer.adopt(empty, piece.chart);
            auto part = std::find_if(lit.parts.begin(), lit.parts.end(), [&](const Surface& other) {
                return other.lightmap == empty.lightmap && other.styles == empty.styles;
            });
            if (part == lit.parts.end())
                part = lit.parts.insert(part, empty);
            const FlatTriangle& original = index.flat(number, triangle)->uv;
            std::vector<Known>& known = knownByChart[piece.chart];
            for (int corner = 0; corner < 3; ++corner) {
                const Vec2& uv = piece.uv[corner];
                const int which = wholeCornerOf(piece, corner, original);
                const int source = which < 3 ? whole.indices[3 * triangle + which] : -1;
                auto same = std::find_if(known.rbegin(), known.rend(), [&](const Known& other) {
                    return other.source == source && (source >= 0 || glm::distance(other.uv, uv) < 1e-3F);
                });
                Vertex vertex = source >= 0 ? whole.vertices[source]
                                            : vertexWithin(whole, triangle,
                                                           piece.place != nullptr ? (*piece.place)[corner]
                                                                                  : barycentric(original, uv));
                // Two triangles may cross a cut at one place and still differ in their texture or their normals. Those
                // that borrow their light need not even meet.
                const auto differs = [&](const Vertex& other) {
                    return glm::distance(other.st, vertex.st) > 1e-3F ||
                           (piece.place != nullptr && glm::distance(other.position, vertex.position) > 0.01F);
                };
                if (same == known.rend() || (source < 0 && differs(part->vertices[same->vertex]))) {
                    writer.light(vertex, piece.chart, uv);
                    known.push_back({source, uv, static_cast<int>(part->vertices.size())});
                    same = known.rbegin();
                    part->vertices.push_back(vertex);
                    if (source < 0)
                        lit.newPoints.push_back(vertex.position);
                }
                part->indices.push_back(same->vertex);
            }
        }
    }
    if (lit.parts.empty())
        lit.parts.push_back(std::move(whole));
    return lit;
}

} // namespace

std::vector<LitSurface> litSurfaces(const PagePlan& plan, const PagePacking& packing, const Encoded& encoded,
                                    const StoreJob& job) {
    std::vector<LitSurface> surfaces(job.level.surfaces.size());
    parallelFor(surfaces.size(), [&](std::size_t at) {
        const auto number = static_cast<int>(at);
        LitSurface& lit = surfaces[at];
        if (job.mesh(number).hasLuxels() || plan.keepsLightmap[at] != 0) {
            lit = withCharts({number, plan.keepsLightmap[at] != 0 ? &packing : nullptr, encoded, job});
        } else {
            lit.parts.push_back(withoutLight(job.level.surfaces[at]));
            storeVertexLight(lit.parts[0], number, encoded, job);
        }
        lit.mayBeSplit = job.described.surfaces[at].mayBeSplit;
    });
    return surfaces;
}

} // namespace q3kiln
