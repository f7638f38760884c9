#include "bsp/file/foliage.h"

#include <span>
#include <utility>

namespace q3kiln::bsp_file {

Surface foldedFoliage(const Surface& foliage) {
    const std::size_t copies = foliage.foliageOrigins.size();
    const std::size_t each = foliage.vertices.size() / copies;
    Surface stored = foliage;
    stored.patchSize = IVec2(copies, each);
    stored.indices.resize(foliage.indices.size() / copies);
    stored.vertices.resize(each);
    for (Vertex& vertex : stored.vertices) {
        vertex.position -= foliage.foliageOrigins[0];
        vertex.colour[0] = Rgba8{255};
    }
    for (std::size_t copy = 0; copy < copies; ++copy) {
        Vec4 sum{0};
        for (const Vertex& vertex : std::span(foliage.vertices).subspan(copy * each, each))
            sum += vertex.colour[0];
        stored.vertices.push_back({.position = foliage.foliageOrigins[copy]});
        stored.vertices.back().colour[0] = sum / static_cast<float>(each) + 0.5F;
    }
    return stored;
}

Surface unfoldedFoliage(Surface stored) {
    const std::size_t each = std::exchange(stored.patchSize, IVec2{0}).y;
    const std::vector<Vertex> vertices = std::exchange(stored.vertices, {});
    const std::vector<int> indices = std::exchange(stored.indices, {});
    for (const Vertex& copy : std::span(vertices).subspan(each)) {
        stored.foliageOrigins.push_back(copy.position);
        for (const int index : indices)
            stored.indices.push_back(index + static_cast<int>(stored.vertices.size()));
        for (Vertex vertex : std::span(vertices).first(each)) {
            vertex.position += copy.position;
            vertex.colour = copy.colour;
            stored.vertices.push_back(vertex);
        }
    }
    stored.bake.castShadows = 0;
    return stored;
}

} // namespace q3kiln::bsp_file
