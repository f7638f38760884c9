#include "bsp/shading/texture.h"

#include <algorithm>
#include <cmath>

namespace q3kiln::shading {
namespace {

/// The two texels that a coordinate lies between, and its share of the second.
struct Span {
    int first = 0;
    int second = 0;
    float share = 0;
};

Span spanAt(float coordinate, int size, bool clamp) {
    const float unit = clamp ? coordinate : coordinate - std::floor(coordinate);
    // Written so that a NaN becomes 0.
    const float position = (unit > 0 ? std::min(unit, 1.F) : 0) * size + 0.5F;
    const int second = static_cast<int>(position);
    const int last = size - 1;
    return {second > 0 ? second - 1 : (clamp ? 0 : last), second < size ? second : (clamp ? last : 0),
            position - second};
}

Vec4 sampleNearest(const Image& image, const Vec2& st, bool clamp) {
    const auto nearer = [](const Span& span) { return span.share < 0.5F ? span.first : span.second; };
    return Vec4(image.at(nearer(spanAt(st.x, image.width, clamp)), nearer(spanAt(st.y, image.height, clamp)))) / 255.F;
}

Image halved(const Image& image) {
    Image half(std::max(1, image.width / 2), std::max(1, image.height / 2));
    for (int y = 0; y < half.height; ++y) {
        const int below = std::min(2 * y + 1, image.height - 1);
        for (int x = 0; x < half.width; ++x) {
            const int right = std::min(2 * x + 1, image.width - 1);
            const glm::ivec4 sum = glm::ivec4(image.at(2 * x, 2 * y)) + glm::ivec4(image.at(right, 2 * y)) +
                                   glm::ivec4(image.at(2 * x, below)) + glm::ivec4(image.at(right, below));
            half.at(x, y) = Rgba8((sum + 2) / 4);
        }
    }
    return half;
}

} // namespace

Vec4 sampleBilinear(const Image& image, const Vec2& st, bool clamp) {
    const Span x = spanAt(st.x, image.width, clamp);
    const Span y = spanAt(st.y, image.height, clamp);
    const auto row = [&](int at) {
        return glm::mix(Vec4(image.at(x.first, at)), Vec4(image.at(x.second, at)), x.share);
    };
    return glm::mix(row(y.first), row(y.second), y.share) * (1.F / 255);
}

Texture::Texture(Image image) {
    levels_.push_back(std::move(image));
    while (levels_.back().pixels.size() > 1)
        levels_.push_back(halved(levels_.back()));
}

Vec4 Texture::sample(const Footprint& at, bool clamp, bool nearest) const {
    const Vec2 size(levels_[0].width, levels_[0].height);
    const Vec2 across = at.across * size;
    const Vec2 down = at.down * size;
    const float squaredTexels = std::max(glm::dot(across, across), glm::dot(down, down));
    if (!(squaredTexels > 1))
        return nearest ? sampleNearest(levels_[0], at.st, clamp) : sampleBilinear(levels_[0], at.st, clamp);
    const float level = std::log2(squaredTexels) / 2;
    if (level >= static_cast<float>(levels_.size() - 1))
        return sampleBilinear(levels_.back(), at.st, clamp);
    const auto finer = static_cast<std::size_t>(level);
    return glm::mix(sampleBilinear(levels_[finer], at.st, clamp), sampleBilinear(levels_[finer + 1], at.st, clamp),
                    level - finer);
}

} // namespace q3kiln::shading
