#pragma once

#include "q3kiln/core/math.h"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace q3kiln {

/// Pixels in rows, the top row first.
template <class Pixel>
struct BasicImage {
    int width = 0;
    int height = 0;
    std::vector<Pixel> pixels;

    BasicImage() = default;
    BasicImage(int columns, int rows, Pixel fill = Pixel{})
        : width(columns), height(rows), pixels(static_cast<std::size_t>(columns) * rows, fill) {}

    Pixel& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
    const Pixel& at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * width + x]; }
    bool operator==(const BasicImage&) const = default;
};
using Image = BasicImage<Rgba8>;
using FloatImage = BasicImage<Vec3>;

constexpr int kMaxImageSide = 16384;

/// Decodes TGA, JPEG, PNG, BMP, WebP or DDS. Throws Error, naming `name`, if it is damaged or a side is over
/// kMaxImageSide.
Image decodeImage(std::string_view bytes, const std::string& name);
/// The size alone, from the header. Throws as decodeImage does.
IVec2 decodeImageSize(std::string_view bytes, const std::string& name);

/// Both leave out the alpha channel if every pixel is opaque. The TGA is bottom-up, as the engine needs.
std::string encodePng(const Image& image);
std::string encodeTga(const Image& image);

/// The sRGB transfer function and its inverse, on values from 0 to 1.
float srgbToLinear(float encoded);
float linearToSrgb(float linear);

} // namespace q3kiln
