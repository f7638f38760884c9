#include "bsp/compile/meshes.h"

#include "bsp/compile/charting.h"
#include "bsp/compile/facets.h"
#include "core/box_index.h"

#include <algorithm>

namespace q3kiln {
namespace {

constexpr std::size_t kMostSoupVertices = 999;
/// Triangles are taken in pairs, since an autosprite's quads must stay whole.
constexpr std::size_t kPair = 6;

void addSoup(DraftSurface blank, const CompileOptions& options, std::vector<DraftSurface>& surfaces) {
    const std::vector<Vertex> vertices = std::exchange(blank.surface.vertices, {});
    const std::vector<int> indices = std::exchange(blank.surface.indices, {});
    const std::size_t mostVertices = std::max<std::size_t>(kMostSoupVertices, options.mostVertices);
    std::unordered_map<int, int> numbers;
    for (std::size_t i = 0; i < indices.size(); ++i) {
        if (i == 0 || (i % kPair == 0 && (numbers.size() + kPair > mostVertices ||
                                          std::ssize(surfaces.back().surface.indices) + 6 >= options.indexLimit))) {
            surfaces.push_back(blank);
            numbers.clear();
        }
        Surface& piece = surfaces.back().surface;
        const auto [number, isNew] = numbers.try_emplace(indices[i], static_cast<int>(numbers.size()));
        if (isNew)
            piece.vertices.push_back(vertices[indices[i]]);
        piece.indices.push_back(number->second);
    }
}

Facets facetsOf(const DraftSurface& draft) {
    const Surface& surface = draft.surface;
    Facets all;
    for (const Vertex& vertex : surface.vertices)
        all.points.emplace_back(vertex.position);
    const std::vector<int> welded = groupNearPoints(all.points, kWeldReach);
    for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
        const DVec3 area = windingAreaVector(triangleOf(surface.vertices, surface.indices, i));
        if (glm::length(area) < 1e-6)
            continue;
        Facet facet{draft.shader, glm::normalize(area), surface.fog, surface.bake, surface.place, {}, {0, 1, 2}, true};
        for (const int index : std::span(surface.indices).subspan(i, 3)) {
            const Vertex& vertex = surface.vertices[index];
            facet.corners.push_back({welded[index], vertex.normal, vertex.st, vertex.colour[0], vertex.unwrapped});
        }
        all.facets.push_back(std::move(facet));
    }
    return all;
}

} // namespace

void addWithinLimits(DraftSurface draft, const CompileOptions& options, std::vector<DraftSurface>& surfaces) {
    if (draft.surface.type == SurfaceType::Patch || !draft.surface.foliageOrigins.empty()) {
        surfaces.push_back(std::move(draft));
    } else if (draft.surface.type == SurfaceType::Soup) {
        addSoup(std::move(draft), options, surfaces);
    } else {
        // A patch's triangles are unwrapped alone, so their charts need a name that no others have.
        if (Charting& charting = draft.surface.bake.charting; charting.unwraps() && charting.layout < 0)
            charting.instance = static_cast<int>(surfaces.size());
        Facets facets = facetsOf(draft);
        smoothNormals(facets);
        unwrapFacets(facets, {options.unwrapMemory.get()});
        std::ranges::move(makeSurfaces(facets, options), std::back_inserter(surfaces));
    }
}

} // namespace q3kiln
