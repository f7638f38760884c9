#include "export/materials/flatten.h"

#include "bsp/shading/loaded_shader.h"
#include "core/parallel.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// What the stages show under an even light. A reflection is the mean of several views.
Vec3 shade(const shading::LoadedShader& stages, const shading::Footprint& st, float light) {
    constexpr std::array<Vec3, 4> kViews{
        {{0.72F, 0.6F, -0.35F}, {0.68F, -0.2F, -0.7F}, {0.72F, -0.6F, 0.35F}, {0.68F, 0.2F, 0.7F}}};
    shading::Fragment fragment{.st = st, .lightmap = Vec3(light), .vertex = Vec4(Vec3(light), 1)};
    const std::size_t views = stages.reflects() ? kViews.size() : 1;
    Vec3 sum{0};
    for (std::size_t i = 0; i < views; ++i) {
        fragment.view = kViews[i];
        sum += stages.shade(fragment, Vec3(0));
    }
    return sum / static_cast<float>(views);
}

} // namespace

std::optional<FlatStages> flattenStages(const shading::ResolvedShader& shader, const Assets& assets) {
    // Engines compress textures in blocks of this size.
    constexpr int kPlainSide = 4;
    const Appearance& look = shader.likeness;
    std::optional<Image> base = look.image.empty() ? Image(kPlainSide, kPlainSide) : assets.image(look.image);
    if (!base)
        return std::nullopt;
    const shading::LoadedShader stages(shader, shading::loadTextures({&shader}, assets), 1);
    const Vec2 step = 1.0F / (Vec2(base->width, base->height) * look.stScale);
    Image glow(base->width, base->height, asPixel(Vec3(0)));
    parallelFor(base->height, [&](std::size_t row) {
        for (int x = 0, y = static_cast<int>(row); x < base->width; ++x) {
            const shading::Footprint st{(Vec2(x, y) + 0.5F) * step, {step.x, 0}, {0, step.y}};
            if (!look.lit) {
                base->at(x, y) = asPixel(shade(stages, st, 1));
                continue;
            }
            // Under half light, the sum is seldom clamped.
            const Vec3 dark = shade(stages, st, 0);
            base->at(x, y) = asPixel(2.0F * (shade(stages, st, 0.5F) - dark));
            glow.at(x, y) = asPixel(dark);
        }
    });
    const bool glows = std::ranges::any_of(glow.pixels, [](const Rgba8& pixel) { return Rgb8(pixel) != Rgb8(0); });
    return FlatStages{std::move(*base), glows ? std::optional(std::move(glow)) : std::nullopt};
}

Rgba8 asPixel(const Vec3& colour) {
    return {glm::clamp(colour, 0.0F, 1.0F) * 255.0F + 0.5F, 255};
}

} // namespace q3kiln
