#pragma once

#include "q3kiln/core/image.h"

namespace q3kiln {

/// Fine enough to tell a red half from a blue one, and coarse enough that luxels do not pick out single bricks.
constexpr int kAlbedoSide = 4;

/// The mean of each block of an image, from 0 to 1, when it is cut into at most `side` x `side` of them.
FloatImage reduceImage(const Image& image, int side, bool srgb);

Vec3 meanOf(const FloatImage& image);

/// The texel that holds `st`, with the image repeating.
template <class Pixel>
const Pixel& wrappedTexel(const BasicImage<Pixel>& image, const Vec2& st) {
    const Vec2 inside = glm::fract(st);
    return image.at(glm::clamp(static_cast<int>(inside.x * static_cast<float>(image.width)), 0, image.width - 1),
                    glm::clamp(static_cast<int>(inside.y * static_cast<float>(image.height)), 0, image.height - 1));
}

} // namespace q3kiln
