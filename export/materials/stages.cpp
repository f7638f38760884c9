#include "export/materials/stages.h"

#include "core/parallel.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// Whether one repeat of the base image holds whole repeats of the stage, and no vertex or distance changes it.
bool repeatsWith(const ShaderStage& stage, const Appearance& look) {
    if (stage.alphaGen == "vertex" || stage.alphaGen == "oneminusvertex" || stage.alphaGen == "portal")
        return false;
    const Vec2 repeats = stage.tcScale / look.stScale;
    return stage.tcGen == "environment" || (stage.tcGen != "vector" && repeats == glm::round(repeats));
}

/// What the stages show under an even light. A reflection is the mean of several views.
Vec3 shade(const LoadedStages& stages, const shading::Footprint& st, float light) {
    constexpr std::array<Vec3, 4> kViews{
        {{0.72F, 0.6F, -0.35F}, {0.68F, -0.2F, -0.7F}, {0.72F, -0.6F, 0.35F}, {0.68F, 0.2F, 0.7F}}};
    shading::Fragment fragment{.st = st, .lightmap = Vec3(light), .vertex = Vec4(Vec3(light), 1)};
    const std::size_t views = stages->reflects() ? kViews.size() : 1;
    Vec3 sum{0};
    for (std::size_t i = 0; i < views; ++i) {
        fragment.view = kViews[i];
        sum += stages->shade(fragment, Vec3(0));
    }
    return sum / static_cast<float>(views);
}

} // namespace

LoadedStages::LoadedStages(const Shader& shader, const Assets& assets, float identity)
    : material_(shader, assets, identity) {
    for (const std::string& name : material_.imageNames())
        if (const auto [slot, isNew] = textures_.try_emplace(name); isNew)
            if (std::optional<Image> image = assets.image(name))
                slot->second.emplace(std::move(*image));
    material_.bind(textures_);
}

bool needsFlattening(const Shader& shader, const Appearance& look, const Assets& assets) {
    if (look.image.empty() || (look.blend != Appearance::Blend::Opaque && look.blend != Appearance::Blend::Add))
        return false;
    int pictures = 0;
    bool tinted = false;
    for (const ShaderStage& stage : shader.stages) {
        if (stage.tcGen == "lightmap" || !assets.hasImage(stage.image) || stage.alphaGen == "lightingspecular")
            continue;
        if (!repeatsWith(stage, look))
            return false;
        ++pictures;
        tinted |= Vec3(stage.colour) != Vec3(1) || stage.blendSource == "gl_src_alpha";
    }
    return tinted || pictures > (look.lit && !look.glowImage.empty() ? 2 : 1);
}

std::optional<FlatStages> flattenStages(const Shader& shader, const Appearance& look, const Assets& assets) {
    std::optional<Image> base = assets.image(look.image);
    if (!base)
        return std::nullopt;
    const LoadedStages stages(shader, assets, 1);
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
