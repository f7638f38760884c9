#include "core/text.h"
#include "q3kiln/bsp/assets/assets.h"

#include <algorithm>

namespace q3kiln {
namespace {

using Blend = Appearance::Blend;

bool isLightmap(const ShaderStage& stage) {
    return stage.image == "$lightmap" || stage.tcGen == "lightmap";
}

bool takesLight(const ShaderStage& stage) {
    return isLightmap(stage) || stage.rgbGen == "vertex" || stage.rgbGen == "exactvertex" ||
           stage.rgbGen == "lightingdiffuse" || stage.rgbGen == "implicit";
}

Blend blendOf(const ShaderStage& stage) {
    const std::string& source = stage.blendSource;
    const std::string& destination = stage.blendDestination;
    // Times the background and added to it, as water often is, an image only ever brightens.
    if ((source == "gl_dst_color" && destination != "gl_one") || source == "gl_zero")
        return Blend::Multiply;
    if (destination == "gl_one" || destination == "gl_one_minus_src_color" || destination == "gl_src_color")
        return Blend::Add;
    if (!stage.alphaFunc.empty())
        return Blend::Mask;
    return source.empty() || destination == "gl_zero" ? Blend::Opaque : Blend::Alpha;
}

/// How surely a stage holds the picture that people know the shader by, and not an effect over or under it.
int prominence(const ShaderStage& stage, const Shader& shader, bool opaque) {
    const auto stem = [](const std::string& name) { return lowerCase(name.substr(0, name.rfind('.'))); };
    const bool named = stem(stage.image) == stem(shader.editorImage) || stem(stage.image) == lowerCase(shader.name);
    const bool effect = opaque && blendOf(stage) == Blend::Add;
    return (stage.tcGen == "environment" ? 0 : 4) + (effect ? 0 : 2) + (named ? 1 : 0);
}

} // namespace

Appearance appearanceOf(const Shader& shader, const Assets& assets) {
    Appearance look{.twoSided = shader.twoSided};
    look.lit = !shader.isSky() &&
               (shader.stages.empty() || std::any_of(shader.stages.begin(), shader.stages.end(), takesLight));
    // The first stage decides how the surface meets what is behind it.
    if (!shader.stages.empty() && !shader.isSky())
        look.blend = blendOf(shader.stages.front());

    const ShaderStage* base = nullptr;
    std::vector<const ShaderStage*> pictures;
    const bool opaque = look.blend == Blend::Opaque;
    for (const ShaderStage& stage : shader.stages) {
        if (isLightmap(stage) || !assets.hasImage(stage.image))
            continue;
        pictures.push_back(&stage);
        if (base == nullptr || prominence(stage, shader, opaque) > prominence(*base, shader, opaque))
            base = &stage;
    }
    if (base == nullptr) {
        // The faces of fog only bound it.
        if (shader.hasFogParms && shader.stages.empty())
            return {.blend = Blend::Multiply, .twoSided = true, .lit = false};
        for (const std::string& name : {shader.name, shader.editorImage})
            if (look.image.empty() && assets.hasImage(name))
                look.image = name;
        return look;
    }
    look.image = base->image;
    look.stScale = base->tcScale;
    look.clamp = base->clamp;
    // What is added before the lightmap multiplies it does not glow.
    const ShaderStage* lastLit = base;
    for (const ShaderStage& stage : shader.stages)
        if (&stage > lastLit && isLightmap(stage) && blendOf(stage) == Blend::Multiply)
            lastLit = &stage;
    for (const ShaderStage* stage : pictures)
        if (stage > lastLit && look.glowImage.empty() && look.blend != Blend::Add && look.blend != Blend::Multiply &&
            blendOf(*stage) == Blend::Add && stage->tcGen.empty() && stage->tcScale == base->tcScale)
            look.glowImage = stage->image;
    return look;
}

} // namespace q3kiln
