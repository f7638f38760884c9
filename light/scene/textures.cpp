#include "light/scene/textures.h"

#include "core/parallel.h"

#include <algorithm>

namespace q3kiln {
namespace {

/// Fine enough to tell a red half from a blue one, and coarse enough that luxels do not pick out single bricks.
constexpr int kReducedSide = 4;
constexpr int kPatternSide = 64;

bool needsImage(const BakeSurface& surface, const LightOptions& options) {
    const ShaderLight& light = surface.shader->light;
    const bool emits = (light.surfaceLight > 0 || !light.skyLights.empty()) && (!light.rgb || light.patternSize);
    return surface.drawn && (emits || surface.filters || (options.bounces > 0 && surface.reception.bounceScale > 0));
}

} // namespace

FloatImage reduceImage(const Image& image, int side, bool srgb) {
    std::array<float, 256> decoded{};
    for (int byte = 0; byte < 256; ++byte)
        decoded[byte] = srgb ? srgbToLinear(static_cast<float>(byte) / 255) : static_cast<float>(byte) / 255;
    FloatImage reduced(std::min(side, image.width), std::min(side, image.height));
    for (int row = 0; row < reduced.height; ++row) {
        for (int column = 0; column < reduced.width; ++column) {
            const IVec2 size{image.width, image.height};
            const IVec2 blocks{reduced.width, reduced.height};
            const IVec2 from = IVec2(column, row) * size / blocks;
            const IVec2 to = IVec2(column + 1, row + 1) * size / blocks;
            DVec3 sum{0};
            for (int y = from.y; y < to.y; ++y) {
                Vec3 line{0};
                for (int x = from.x; x < to.x; ++x) {
                    const Rgba8& texel = image.at(x, y);
                    line += Vec3(decoded[texel.r], decoded[texel.g], decoded[texel.b]);
                }
                sum += line;
            }
            reduced.at(column, row) = sum / static_cast<double>((to.x - from.x) * (to.y - from.y));
        }
    }
    return reduced;
}

Vec3 LightTexture::albedoAt(const Vec2& st) const {
    return wrappedTexel(reduced, st);
}

LightTextures::LightTextures(const std::vector<BakeSurface>& surfaces, const Assets& assets,
                             const LightOptions& options) {
    std::vector<std::string> names;
    std::vector<bool> keepWhole;
    std::vector<bool> keepPattern;
    std::map<std::string, std::size_t> byName;
    for (const BakeSurface& surface : surfaces) {
        if (!needsImage(surface, options) || byShader_.contains(surface.shader))
            continue;
        const auto [entry, added] = byName.try_emplace(assets.lightImageName(*surface.shader), names.size());
        if (added) {
            names.push_back(entry->first);
            keepWhole.push_back(false);
            keepPattern.push_back(false);
        }
        byShader_[surface.shader] = entry->second;
        keepWhole[entry->second] = keepWhole[entry->second] || surface.filters;
        keepPattern[entry->second] = keepPattern[entry->second] || surface.shader->light.patternSize;
    }
    textures_.resize(names.size());
    parallelFor(names.size(), [&](std::size_t index) {
        std::optional<Image> image = names[index].empty() ? std::nullopt : assets.image(names[index]);
        if (!image)
            return;
        LightTexture& texture = textures_[index];
        texture.reduced = reduceImage(*image, kReducedSide, options.sources.srgbTextures);
        texture.mean = Vec3{0};
        for (const Vec3& texel : texture.reduced.pixels)
            texture.mean += texel / static_cast<float>(texture.reduced.pixels.size());
        if (keepPattern[index])
            texture.pattern = reduceImage(*image, kPatternSide, options.sources.srgbTextures);
        if (keepWhole[index])
            texture.whole = std::move(*image);
    });
}

const LightTexture& LightTextures::of(const Shader& shader) const {
    const auto found = byShader_.find(&shader);
    return found == byShader_.end() ? white_ : textures_[found->second];
}

} // namespace q3kiln
