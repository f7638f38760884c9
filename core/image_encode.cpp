#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/image.h"

#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace {

/// A zlib stream in memory from malloc, or null.
unsigned char* compressForPng(unsigned char* data, int size, int* compressedSize, int /*quality*/) {
    constexpr int kLevel = 1; // higher levels save a few percent of a lightmap for twice the time or more
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(kLevel), libdeflate_free_compressor);
    if (!compressor)
        return nullptr;
    const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), size);
    auto* out = static_cast<unsigned char*>(std::malloc(room));
    if (out != nullptr)
        *compressedSize = static_cast<int>(libdeflate_zlib_compress(compressor.get(), data, size, out, room));
    return out;
}

} // namespace

// A private copy, so that it neither clashes with nor stands in for the stb that other libraries link.
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS compressForPng
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, size)
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
#include <stb_image_write.h>

namespace q3kiln {
namespace {

// stb's settings are variables of this file's copy. They are set before main and never change.
[[maybe_unused]] const bool kStbIsSetUp = [] {
    stbi_write_force_png_filter = 2; // "up"; by default every row is filtered five ways
    stbi_write_tga_with_rle = 0;
    return true;
}();

/// An image as stb takes it, without alpha if it is opaque.
struct Channels {
    explicit Channels(const Image& image) : data(image.pixels.data()) {
        if (std::any_of(image.pixels.begin(), image.pixels.end(), [](const Rgba8& pixel) { return pixel.a != 255; }))
            return;
        rgb.assign(image.pixels.begin(), image.pixels.end());
        data = rgb.data();
        count = 3;
    }

    std::vector<Rgb8> rgb;
    const void* data;
    int count = 4;
};

void append(void* text, void* bytes, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), size);
}

void checkSize(const Image& image) {
    if (image.pixels.empty() || image.width > kMaxImageSide || image.height > kMaxImageSide)
        throw Error(fmt::format("cannot write an image of {} x {}: each side must be 1 to {}", image.width,
                                image.height, kMaxImageSide));
}

} // namespace

std::string encodePng(const Image& image) {
    checkSize(image);
    const Channels channels(image);
    std::string bytes;
    if (stbi_write_png_to_func(append, &bytes, image.width, image.height, channels.count, channels.data, 0) == 0)
        throw std::bad_alloc();
    return bytes;
}

std::string encodeTga(const Image& image) {
    checkSize(image);
    const Channels channels(image);
    std::string bytes;
    stbi_write_tga_to_func(append, &bytes, image.width, image.height, channels.count, channels.data);
    return bytes;
}

} // namespace q3kiln
