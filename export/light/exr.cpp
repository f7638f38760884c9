#include "export/light/exr.h"

#include "q3kiln/core/diagnostics.h"

#include <tinyexr.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

namespace q3kiln {

std::string encodeExr(const FloatImage& image) {
    constexpr float kLargestHalf = 65504;
    // The format lists channels by name: B, G, R.
    std::array<EXRChannelInfo, 3> channels{};
    std::array<std::vector<float>, 3> planes;
    std::array<unsigned char*, 3> data{};
    for (int i = 0; i < 3; ++i) {
        channels[i].name[0] = "BGR"[i];
        planes[i].reserve(image.pixels.size());
        for (const Vec3& pixel : image.pixels)
            planes[i].push_back(std::min(pixel[2 - i], kLargestHalf));
        data[i] = reinterpret_cast<unsigned char*>(planes[i].data());
    }
    std::array given{TINYEXR_PIXELTYPE_FLOAT, TINYEXR_PIXELTYPE_FLOAT, TINYEXR_PIXELTYPE_FLOAT};
    std::array written{TINYEXR_PIXELTYPE_HALF, TINYEXR_PIXELTYPE_HALF, TINYEXR_PIXELTYPE_HALF};

    EXRHeader header;
    InitEXRHeader(&header);
    header.num_channels = 3;
    header.channels = channels.data();
    header.pixel_types = given.data();
    header.requested_pixel_types = written.data();
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    EXRImage pixels;
    InitEXRImage(&pixels);
    pixels.num_channels = 3;
    pixels.images = data.data();
    pixels.width = image.width;
    pixels.height = image.height;

    unsigned char* memory = nullptr;
    const std::size_t size = SaveEXRImageToMemory(&pixels, &header, &memory, nullptr);
    const std::unique_ptr<unsigned char, void (*)(void*)> owner(memory, std::free);
    if (size == 0)
        throw Error("the EXR could not be put together: there may be too little memory");
    return {reinterpret_cast<const char*>(memory), size};
}

FloatImage decodeExr(std::string_view bytes) {
    float* rgba = nullptr;
    FloatImage image;
    if (LoadEXRFromMemory(&rgba, &image.width, &image.height, reinterpret_cast<const unsigned char*>(bytes.data()),
                          bytes.size(), nullptr) != TINYEXR_SUCCESS)
        throw Error("the EXR could not be read back: there may be too little memory");
    const std::unique_ptr<float, void (*)(void*)> owner(rgba, std::free);
    image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
    for (std::size_t i = 0; i < image.pixels.size(); ++i)
        image.pixels[i] = {rgba[4 * i], rgba[4 * i + 1], rgba[4 * i + 2]};
    return image;
}

} // namespace q3kiln
