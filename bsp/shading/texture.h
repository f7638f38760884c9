#pragma once

#include "q3kiln/core/image.h"

namespace q3kiln::shading {

/// The four texels around `st` mixed, from 0 to 1. The image repeats unless `clamp` is set.
Vec4 sampleBilinear(const Image& image, const Vec2& st, bool clamp);

/// Texture coordinates, and how they change from one ray to the next across and down the picture.
struct Footprint {
    Vec2 st{0};
    Vec2 across{0};
    Vec2 down{0};
};

/// An image with its mipmaps.
class Texture {
public:
    explicit Texture(Image image);
    /// With `nearest`, a texel that is larger than the footprint shows as a square.
    Vec4 sample(const Footprint& at, bool clamp, bool nearest = false) const;

private:
    std::vector<Image> levels_;
};

} // namespace q3kiln::shading
