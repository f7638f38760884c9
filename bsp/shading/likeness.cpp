#include "bsp/shading/likeness.h"

#include "core/text.h"

#include <algorithm>

namespace q3kiln::shading {
namespace {

using Blend = Appearance::Blend;

Blend blendOf(const Stage& stage) {
    using enum BlendFactor;
    // Times the background and added to it, as water often is, an image only ever brightens.
    if ((stage.source == DestinationColour && stage.destination != One) || stage.source == Zero)
        return Blend::Multiply;
    if (stage.destination == One || stage.destination == OneMinusSourceColour || stage.destination == SourceColour)
        return Blend::Add;
    if (stage.alphaFunc != AlphaFunc::None)
        return Blend::Mask;
    return stage.destination == Zero ? Blend::Opaque : Blend::Alpha;
}

/// The first stage decides how the surface meets what is behind it, unless the others both add to that and darken it.
Blend blendOf(std::span<const Stage> stages, const Shader& shader) {
    if (stages.empty() || shader.isSky())
        return Blend::Opaque;
    const Blend first = blendOf(stages.front());
    const bool isMixed = std::ranges::any_of(
        stages, [&](const Stage& stage) { return stage.map == StageMap::Image && blendOf(stage) != first; });
    return isMixed && (first == Blend::Add || first == Blend::Multiply) ? Blend::Alpha : first;
}

bool isLightmap(const Stage& stage) {
    return stage.map == StageMap::Lightmap;
}

bool takesLight(const Stage& stage) {
    return isLightmap(stage) || stage.rgbGen == RgbGen::Vertex || stage.rgbGen == RgbGen::BakedLight;
}

bool isReflection(const Stage& stage) {
    return stage.tcGen == TcGen::Environment;
}

/// Whether it gives later stages something to be an effect on.
bool isBacking(const Stage& stage) {
    return !isReflection(stage) && blendOf(stage) != Blend::Add;
}

/// It shows only in a highlight, which follows the player.
bool isHighlight(const Stage& stage) {
    return stage.alphaGen == AlphaGen::Specular && stage.source == BlendFactor::SourceAlpha;
}

std::string glowImageOf(std::span<const Stage> stages, const Stage& base) {
    // What is added before the lightmap multiplies it does not glow.
    const Stage* lastLit = &base;
    for (const Stage& stage : stages)
        if (&stage > lastLit && isLightmap(stage) && blendOf(stage) == Blend::Multiply)
            lastLit = &stage;
    for (const Stage& stage : stages)
        if (&stage > lastLit && stage.map == StageMap::Image && blendOf(stage) == Blend::Add && !isHighlight(stage) &&
            stage.tcGen == TcGen::Base && stage.tcScale == base.tcScale)
            return stage.image;
    return {};
}

/// Whether it blends as glTF's alpha, or as an engine's usual additive or multiplying material, does.
bool blendsPlainly(const Stage& stage) {
    using enum BlendFactor;
    constexpr std::pair<BlendFactor, BlendFactor> kPlain[] = {
        {One, Zero}, {One, One}, {DestinationColour, Zero}, {Zero, SourceColour}, {SourceAlpha, OneMinusSourceAlpha}};
    return std::ranges::count(kPlain, std::pair(stage.source, stage.destination)) > 0;
}

bool needsFlattening(std::span<const Stage> stages, const Appearance& look) {
    int images = 0;
    bool changed = false;
    for (const Stage& stage : stages) {
        if (stage.map == StageMap::MissingImage && look.image.empty())
            return false;
        if (stage.map == StageMap::MissingImage || (stage.alphaGen == AlphaGen::Specular && stage.blends()))
            continue;
        images += stage.map == StageMap::Image ? 1 : 0;
        const bool usesAlpha = stage.source == BlendFactor::SourceAlpha;
        changed |= Vec3(stage.colour) != Vec3(1) || !blendsPlainly(stage) || stage.alphaFunc == AlphaFunc::BelowHalf ||
                   (usesAlpha && (stage.colour.a != 1 || look.blend == Blend::Opaque));
    }
    return look.image.empty() || changed || images > (look.lit && !look.glowImage.empty() ? 2 : 1);
}

Vec2 scrollOf(const Stage& stage) {
    Vec2 velocity{0};
    for (const TcMod& mod : stage.tcMods)
        velocity = mod.velocity + Vec2(glm::dot(Vec2(mod.rows[0]), velocity), glm::dot(Vec2(mod.rows[1]), velocity));
    return velocity;
}

bool standsStill(const Stage& stage) {
    return stage.map == StageMap::Image && !isReflection(stage) && scrollOf(stage) == Vec2(0);
}

} // namespace

const Stage* mainStage(std::span<const Stage> stages, StageMap kind, const Shader& shader) {
    const bool opaque = blendOf(stages, shader) == Blend::Opaque;
    const auto stem = [](const std::string& name) { return lowerCase(name.substr(0, name.rfind('.'))); };
    const auto prominence = [&](const Stage& stage) {
        const bool named = stem(stage.image) == stem(shader.editorImage) || stem(stage.image) == lowerCase(shader.name);
        // Over a bare reflection, what is added is the picture itself.
        const bool effect = opaque && blendOf(stage) == Blend::Add && std::any_of(stages.data(), &stage, isBacking);
        return (isReflection(stage) ? 0 : 4) + (effect ? 0 : 2) + (named ? 1 : 0);
    };
    const Stage* best = nullptr;
    for (const Stage& stage : stages)
        if (stage.map == kind && (best == nullptr || prominence(stage) > prominence(*best)))
            best = &stage;
    return best;
}

Likeness likenessOf(std::span<const Stage> stages, const Shader& shader) {
    // The faces of fog only bound it.
    if (shader.hasFogParms && stages.empty())
        return {{.blend = Blend::Multiply, .twoSided = true, .lit = false}};
    // glTF shows the back of a face only along with its front.
    Likeness look{
        {.blend = blendOf(stages, shader), .twoSided = shader.twoSided || shader.autosprite || shader.backSided}};
    look.lit = !shader.isSky() && std::ranges::any_of(stages, takesLight);
    if (const Stage* base = mainStage(stages, StageMap::Image, shader)) {
        look.image = base->image;
        look.stScale = base->tcScale;
        look.clamp = base->clamp;
        if (!isReflection(*base) && std::ranges::none_of(stages, standsStill))
            look.scroll = scrollOf(*base);
        if (look.blend != Blend::Add && look.blend != Blend::Multiply)
            look.glowImage = glowImageOf(stages, *base);
    }
    look.needsFlattening = needsFlattening(stages, look);
    return look;
}

} // namespace q3kiln::shading
