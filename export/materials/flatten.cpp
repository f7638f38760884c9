#include "export/materials/flatten.h"

#include "bsp/assets/stage_directives.h"
#include "bsp/shading/loaded_shader.h"
#include "core/parallel.h"

#include <algorithm>

namespace q3kiln {
namespace {

using Blend = Appearance::Blend;

constexpr float kUsualWall = 0.3F; ///< encoded

/// The shader with each stage in whole repeats of the likeness's image, and with nothing that follows the eye.
shading::ResolvedShader repeatingTogether(shading::ResolvedShader shader) {
    const Vec2 base = shader.likeness.stScale;
    for (shading::Stage& stage : shader.stages) {
        // A highlight is small, and a portal is seen from afar.
        if (stage.alphaGen == shading::AlphaGen::Specular)
            stage.colour.a = 0;
        if (stage.alphaGen == shading::AlphaGen::Specular || stage.alphaGen == shading::AlphaGen::Portal)
            stage.alphaGen = shading::AlphaGen::Constant;
        if (stage.tcGen == shading::TcGen::Environment)
            continue;
        const Vec2 repeats = base.x * base.y == 0 ? Vec2(1) : stage.tcScale / base;
        stage.tcGen = shading::TcGen::Base;
        stage.tcMods = {
            scaledBy(stage.clamp ? repeats : glm::sign(repeats) * glm::max(glm::round(glm::abs(repeats)), 1.F))};
    }
    return shader;
}

/// Where vertices mix two pictures, the alpha that shows the likeness's own.
float vertexAlphaFor(const shading::ResolvedShader& shader) {
    for (const shading::Stage& stage : shader.stages)
        if (stage.blends() && stage.source == shading::BlendFactor::SourceAlpha &&
            (stage.alphaGen == shading::AlphaGen::Vertex || stage.alphaGen == shading::AlphaGen::OneMinusVertex))
            return (stage.image == shader.likeness.image) == (stage.alphaGen == shading::AlphaGen::Vertex) ? 1 : 0;
    return 1;
}

/// One texel of the flat image.
class Texel {
public:
    Texel(const shading::LoadedShader& stages, bool reflects, const Vec2& st, const Vec2& step, float vertexAlpha)
        : stages_(stages), views_(reflects ? kViews.size() : 1),
          fragment_{.corners = {{{.st = st}, {.st = st + Vec2(step.x, 0)}, {.st = st + Vec2(0, step.y)}}},
                    .weights = {{0, 0}, {1, 0}, {0, 1}},
                    .vertex = Vec4(vertexAlpha)} {}

    /// What the stages show under an even light. A reflection is the mean of several views.
    Vec3 over(float behind, float light) {
        fragment_.lightmap = Vec3(light);
        fragment_.vertex = Vec4(Vec3(light), fragment_.vertex.a);
        Vec3 sum{0};
        for (std::size_t i = 0; i < views_; ++i) {
            fragment_.eye = -kViews[i];
            sum += stages_.shade(fragment_, Vec3(behind));
        }
        return sum / static_cast<float>(views_);
    }

    /// The clearest colour that, blended by its alpha, gives the same in front of a usual wall.
    Vec4 blended() {
        const Vec3 shown = over(kUsualWall, 1);
        const Vec3 kept = (shown - over(0, 1)) / kUsualWall;
        const Vec3 change = shown - kUsualWall;
        const float alpha = std::clamp(std::max({1 - (kept.r + kept.g + kept.b) / 3, largest(change) / (1 - kUsualWall),
                                                 largest(-change) / kUsualWall}),
                                       0.F, 1.F);
        return {kUsualWall + change / std::max(alpha, 1e-3F), alpha};
    }

private:
    static constexpr std::array<Vec3, 4> kViews{
        {{0.72F, 0.6F, -0.35F}, {0.68F, -0.2F, -0.7F}, {0.72F, -0.6F, 0.35F}, {0.68F, 0.2F, 0.7F}}};

    const shading::LoadedShader& stages_;
    std::size_t views_;
    shading::Fragment fragment_;
};

std::uint8_t asByte(float value) {
    return asPixel(Vec3(value)).r;
}

/// Its base and its glow.
std::pair<Rgba8, Rgba8> flatten(Texel texel, const Appearance& look, bool onlyAdds) {
    const Rgba8 black = asPixel(Vec3(0));
    if (look.blend == Blend::Multiply)
        return {asPixel(texel.over(kUsualWall, 1) / kUsualWall), black};
    if (look.blend == Blend::Add && !onlyAdds)
        return {asPixel(texel.over(kUsualWall, 1) - kUsualWall), black};
    if (look.blend == Blend::Alpha) {
        const Vec4 colour = texel.blended();
        return {{Rgb8(asPixel(colour)), asByte(colour.a)}, black};
    }
    const Vec3 dark = look.lit ? texel.over(0, 0) : Vec3(0);
    // Under half light, the sum is seldom clamped.
    Rgba8 base = asPixel(look.lit ? 2.0F * (texel.over(0, 0.5F) - dark) : texel.over(0, 1));
    if (look.blend == Blend::Mask)
        base.a = asByte(1 - largest(texel.over(1, 0.5F) - texel.over(0, 0.5F)));
    return {base, asPixel(dark)};
}

} // namespace

std::optional<FlatStages> flattenStages(const shading::ResolvedShader& shader, const Assets& assets) {
    // Engines compress textures in blocks of this size.
    constexpr int kPlainSide = 4;
    const Appearance& look = shader.likeness;
    std::optional<Image> base = look.image.empty() ? Image(kPlainSide, kPlainSide) : assets.image(look.image);
    if (!base)
        return std::nullopt;
    const shading::LoadedShader stages(repeatingTogether(shader), shading::loadTextures({&shader}, assets), 1);
    const bool reflects = std::ranges::count(shader.stages, shading::TcGen::Environment, &shading::Stage::tcGen) > 0;
    const bool onlyAdds = shader.blending().factor == shading::Blending::Factor::One;
    const float vertexAlpha = vertexAlphaFor(shader);
    const Vec2 step = 1.0F / Vec2(base->width, base->height);
    Image glow(base->width, base->height);
    parallelFor(base->height, [&](std::size_t row) {
        for (int x = 0, y = static_cast<int>(row); x < base->width; ++x)
            std::tie(base->at(x, y), glow.at(x, y)) =
                flatten({stages, reflects, (Vec2(x, y) + 0.5F) * step, step, vertexAlpha}, look, onlyAdds);
    });
    const bool glows = std::ranges::any_of(glow.pixels, [](const Rgba8& pixel) { return Rgb8(pixel) != Rgb8(0); });
    return FlatStages{std::move(*base), glows ? std::optional(std::move(glow)) : std::nullopt};
}

Rgba8 asPixel(const Vec3& colour) {
    return {glm::clamp(colour, 0.0F, 1.0F) * 255.0F + 0.5F, 255};
}

} // namespace q3kiln
