#pragma once

#include "light/scene/surfaces.h"

#include <map>
#include <memory>

namespace q3kiln {

/// What the baker keeps of a shader's light image. Colours run from 0 to 1.
struct LightTexture {
    Vec3 mean{1};
    FloatImage reduced{1, 1, Vec3{1}}; ///< a few texels across
    FloatImage pattern{1, 1, Vec3{1}}; ///< finer, if a glow follows it
    Image whole;                       ///< only if the shader filters light

    Vec3 albedoAt(const Vec2& st) const;
};

/// The light images of the shaders that emit, filter or, if light bounces, reflect.
class LightTextures {
public:
    LightTextures(const std::vector<BakeSurface>& surfaces, const Assets& assets, const LightOptions& options);

    /// White for a shader whose image is missing or was not needed.
    const LightTexture& of(const Shader& shader) const;

private:
    std::vector<LightTexture> textures_;
    std::map<const Shader*, std::size_t> byShader_;
    LightTexture white_;
};

/// The mean of each block of an image, when it is cut into at most `side` x `side` of them.
FloatImage reduceImage(const Image& image, int side, bool srgb);

/// The texel that holds `st`, with the image repeating.
template <class Pixel>
const Pixel& wrappedTexel(const BasicImage<Pixel>& image, const Vec2& st) {
    const Vec2 inside = glm::fract(st);
    return image.at(glm::clamp(static_cast<int>(inside.x * static_cast<float>(image.width)), 0, image.width - 1),
                    glm::clamp(static_cast<int>(inside.y * static_cast<float>(image.height)), 0, image.height - 1));
}

} // namespace q3kiln
