#include "export/geometry/stage_attributes.h"

#include "bsp/shading/deform.h"
#include "export/light/encoding.h"
#include "export/shaders/stage_code.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// Each counts from 1, and 0 is none.
Vec4 stylesAndFog(const Surface& surface, const std::vector<StylePattern>& styles) {
    Vec4 numbers(0, 0, 0, surface.fog + 1);
    for (int slot = 1; slot < styleCount(surface); ++slot)
        if (const auto found = std::ranges::find(styles, surface.styles[slot], &StylePattern::style);
            found != styles.end() && surface.lightmap[slot] >= 0)
            numbers[slot - 1] = static_cast<float>(found - styles.begin() + 1);
    return numbers;
}

} // namespace

void appendStageAttributes(Mesh& mesh, const Surface& surface, const SceneMaterial& material, const Scene& scene,
                           ScenePrimitive& primitive) {
    auto& [colours, sprites, numbers] = primitive.forStages;
    if (needsAttribute(material, StageAttribute::Colour)) {
        const LightEncoding encoding = pngEncoding(scene.options);
        const auto gain = static_cast<float>(encoding.texelGain().display);
        for (const Vertex& vertex : mesh.vertices) {
            const Vec3 light = Vec3(encoding.texel(Vec3(vertex.colour[0]))) * gain / 255.F;
            colours.emplace_back(material.light == SceneMaterial::Light::None ? Vec3(1) : light,
                                 vertex.colour[0].a / 255.F);
        }
    }
    if (needsAttribute(material, StageAttribute::Sprite))
        for (const shading::SpriteCorner& corner : shading::spriteCorners(mesh, material.resolved.deforms))
            sprites.emplace_back(corner.toPivot, corner.number);
    if (needsAttribute(material, StageAttribute::StylesAndFog))
        numbers.insert(numbers.end(), mesh.vertices.size(), stylesAndFog(surface, scene.styles));
}

} // namespace q3kiln
