#include "core/image_sampling.h"

#include <algorithm>
#include <array>

namespace q3kiln {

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

Vec3 meanOf(const FloatImage& image) {
    Vec3 mean{0};
    for (const Vec3& texel : image.pixels)
        mean += texel / static_cast<float>(image.pixels.size());
    return mean;
}

} // namespace q3kiln
