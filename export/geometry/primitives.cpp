#include "export/geometry/primitives.h"

#include "export/light/encoding.h"
#include "export/scene/space.h"

namespace q3kiln {
namespace {

/// The whole repeats to take from a surface's texture UVs, so that they survive an engine's 16-bit floats.
Vec2 wholeRepeats(const Mesh& mesh, const SceneMaterial& material) {
    if (material.clamp || glm::round(material.stScale) != material.stScale)
        return Vec2(0);
    UvBounds bounds;
    for (const Vertex& vertex : mesh.vertices)
        bounds.add(vertex.st);
    return glm::floor(bounds.min / 2.0F + bounds.max / 2.0F);
}

void append(const DrawnSurface& surface, const SceneMaterial& material, const Atlas& atlas, const UdimSet& udim,
            const ExportOptions& options, ScenePrimitive& primitive) {
    const auto first = static_cast<std::uint32_t>(primitive.positions.size());
    for (const int corner : surface.mesh.indices)
        primitive.indices.push_back(first + corner);
    const LightEncoding encoding(options.range, options.overbrightBits);
    const Vec2 repeats = wholeRepeats(surface.mesh, material);
    const Vec2 tileOffset = surface.page < 0 ? IVec2(0) : udim.offset(atlas.places[surface.page].tile);
    for (const Vertex& vertex : surface.mesh.vertices) {
        primitive.positions.push_back(inMetres(vertex.position, options.metresPerUnit));
        primitive.normals.push_back(yUp(vertex.normal));
        primitive.textureUvs.push_back(vertex.st - repeats);
        if (surface.page >= 0)
            primitive.lightmapUvs.push_back(atlas.tileUv(surface.page, vertex.lightmapUv[0]) + tileOffset);
        else if (material.light == SceneMaterial::Light::Vertex)
            primitive.colours.push_back(encoding.vertexColour(vertex.colour[0]));
    }
}

} // namespace

Primitives primitivesOf(const std::vector<DrawnSurface>& surfaces, const Materials& materials, const Atlas& atlas,
                        const UdimSet& udim, const ExportOptions& options) {
    std::map<std::pair<int, int>, std::map<int, ScenePrimitive>> byMaterial;
    for (std::size_t i = 0; i < surfaces.size(); ++i) {
        const int material = materials.ofSurface[i];
        ScenePrimitive& primitive = byMaterial[{surfaces[i].model, surfaces[i].group}][material];
        primitive.material = material;
        append(surfaces[i], materials.materials[material], atlas, udim, options, primitive);
    }
    Primitives primitives;
    for (auto& [owner, parts] : byMaterial)
        for (auto& [material, primitive] : parts)
            primitives[owner].push_back(std::move(primitive));
    return primitives;
}

} // namespace q3kiln
