#include "export/geometry/primitives.h"

#include "export/geometry/stage_attributes.h"
#include "export/light/encoding.h"
#include "export/scene/space.h"

namespace q3kiln {
namespace {

bool ignoresWholeRepeats(const shading::ResolvedShader& shader) {
    const auto keepsThem = [](const TcMod& mod) {
        const Vec4 factors(Vec2(mod.rows[0]), Vec2(mod.rows[1]));
        return mod.kind == TcMod::Kind::Scroll || mod.kind == TcMod::Kind::Turbulence ||
               (mod.kind == TcMod::Kind::Transform && glm::round(factors) == factors);
    };
    const auto repeats = [&](const shading::Stage& stage) {
        return stage.tcGen != shading::TcGen::Base || (!stage.clamp && std::ranges::all_of(stage.tcMods, keepsThem));
    };
    return std::ranges::all_of(shader.stages, repeats) &&
           std::ranges::count(shader.deforms, Deform::Kind::Bulge, &Deform::kind) == 0;
}

/// The whole repeats to take from a surface's texture UVs, so that they survive an engine's 16-bit floats.
Vec2 wholeRepeats(const Mesh& mesh, const SceneMaterial& material) {
    if (material.clamp || glm::round(material.stScale) != material.stScale || !ignoresWholeRepeats(material.resolved))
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

Primitives primitivesOf(std::vector<DrawnSurface> surfaces, const Materials& materials, const Atlas& atlas,
                        const UdimSet& udim, const Level& level, const Scene& scene) {
    std::map<std::pair<int, int>, std::map<std::pair<int, bool>, ScenePrimitive>> byMaterial;
    for (std::size_t i = 0; i < surfaces.size(); ++i) {
        DrawnSurface& surface = surfaces[i];
        const SceneMaterial& material = materials.materials[materials.ofSurface[i]];
        ScenePrimitive& primitive =
            byMaterial[{surface.model, surface.group}][{materials.ofSurface[i], surface.scenery}];
        primitive.material = materials.ofSurface[i];
        primitive.scenery = surface.scenery;
        appendStageAttributes(surface.mesh, level.surfaces[surface.surface], material, scene, primitive);
        append(surface, material, atlas, udim, scene.options, primitive);
    }
    Primitives primitives;
    for (auto& [owner, parts] : byMaterial)
        for (auto& [material, primitive] : parts)
            primitives[owner].push_back(std::move(primitive));
    return primitives;
}

} // namespace q3kiln
