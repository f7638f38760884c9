#include "core/image_dds.h"
#include "q3kiln/core/diagnostics.h"
#include "q3kiln/core/image.h"

#include <fmt/core.h>
#include <webp/decode.h>

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace {

/// stb inflates a PNG for as long as its data lasts, however small its header says it is.
thread_local std::size_t largestBuffer = 0;

} // namespace

// A private copy, so that it neither clashes with nor stands in for the stb that other libraries link.
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_BMP
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_ONLY_TGA
#define STBI_MALLOC std::malloc
#define STBI_FREE std::free
#define STBI_REALLOC(block, size) (static_cast<std::size_t>(size) > largestBuffer ? nullptr : std::realloc(block, size))
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
#include <stb_image.h>

namespace q3kiln {
namespace {

constexpr int kMaxImagePixels = 8192 * 8192;

const stbi_uc* dataOf(std::string_view bytes) {
    return reinterpret_cast<const stbi_uc*>(bytes.data());
}

bool isWebP(std::string_view bytes) {
    return bytes.starts_with("RIFF");
}

/// Little-endian. Bytes past the end count as zero.
std::size_t numberAt(std::string_view bytes, std::size_t offset, std::size_t width) {
    std::size_t value = 0;
    for (std::size_t at = offset + width; at-- > offset;)
        value = value << 8 | (at < bytes.size() ? dataOf(bytes)[at] : 0);
    return value;
}

bool readSize(std::string_view bytes, IVec2& size) {
    if (isWebP(bytes))
        return WebPGetInfo(dataOf(bytes), bytes.size(), &size.x, &size.y) != 0;
    if (bytes.size() > static_cast<std::size_t>(std::numeric_limits<int>::max()) ||
        stbi_info_from_memory(dataOf(bytes), static_cast<int>(bytes.size()), &size.x, &size.y, nullptr) == 0)
        return false;
    // A BMP whose top row comes first has a negative height.
    if (size.y >= -kMaxImageSide)
        size.y = std::abs(size.y);
    return true;
}

/// The fewest bytes that could hold an image of that size. stb would pad a shorter file without complaint.
std::size_t leastFileSize(std::string_view bytes, const IVec2& size) {
    const std::size_t pixels = static_cast<std::size_t>(size.x) * size.y;
    if (bytes.starts_with("\x89PNG"))
        return pixels / 8 / 1032; // a bit a pixel, at deflate's best ratio
    if (bytes.starts_with("\xFF\xD8"))
        return pixels / 64 / 8; // a bit for each 8 x 8 block
    if (isWebP(bytes))
        return 8 + numberAt(bytes, 4, 4);
    if (bytes.starts_with("BM")) {
        const bool isOs2 = numberAt(bytes, 14, 4) == 12;
        const std::size_t rowBits = numberAt(bytes, isOs2 ? 24 : 28, 2) * size.x;
        return numberAt(bytes, 10, 4) + (rowBits + 31) / 32 * 4 * size.y;
    }
    constexpr std::size_t kTgaHeader = 18;
    if (bytes.size() < kTgaHeader)
        return kTgaHeader;
    const stbi_uc* header = dataOf(bytes);
    const std::size_t pixelBytes = (header[16] + 7) / 8;
    std::size_t end = kTgaHeader + header[0] + (header[1] != 0 ? numberAt(bytes, 5, 2) * ((header[7] + 7) / 8) : 0);
    if (header[2] < 8)
        return end + pixels * pixelBytes;
    // Each packet is a count, and then one pixel for all of them or one for each.
    for (std::size_t done = 0; done < pixels;) {
        if (end >= bytes.size())
            return end + 1;
        const std::size_t count = std::min<std::size_t>(header[end] % 128 + 1, pixels - done);
        end += 1 + pixelBytes * (header[end] >= 128 ? 1 : count);
        done += count;
    }
    return end;
}

} // namespace

IVec2 decodeImageSize(std::string_view bytes, const std::string& name) {
    const std::optional<DdsHeader> dds = readDdsHeader(bytes, name);
    IVec2 size = dds ? dds->size : IVec2{0};
    if (!dds && !readSize(bytes, size))
        throw Error("not a readable TGA, JPEG, PNG, BMP, WebP or DDS image; save it again in one of those formats",
                    {name});
    if (size.x < 1 || size.y < 1 || size.x > kMaxImageSide || size.y > kMaxImageSide)
        throw Error(fmt::format("the image is {} x {}, and each side must be 1 to {}", size.x, size.y, kMaxImageSide),
                    {name});
    if (size.x * size.y > kMaxImagePixels)
        throw Error(fmt::format("the image is {} x {}, and the limit is {} pixels", size.x, size.y, kMaxImagePixels),
                    {name});
    if (bytes.size() < (dds ? dds->fileBytes : leastFileSize(bytes, size)))
        throw Error(fmt::format("the image is cut short: {} bytes cannot hold {} x {}", bytes.size(), size.x, size.y),
                    {name});
    return size;
}

Image decodeImage(std::string_view bytes, const std::string& name) {
    IVec2 size = decodeImageSize(bytes, name);
    if (readDdsHeader(bytes, name))
        return decodeDds(bytes, size);
    if (isWebP(bytes)) {
        Image image(size.x, size.y);
        if (WebPDecodeRGBAInto(dataOf(bytes), bytes.size(), &image.pixels.front().x,
                               image.pixels.size() * sizeof(Rgba8), size.x * int{sizeof(Rgba8)}) == nullptr)
            throw Error("the WebP image is damaged or animated", {name});
        return image;
    }
    // Buffers grow by doubling, and hold the file's data or at most eight bytes a pixel and a few for each row.
    largestBuffer = 2 * (bytes.size() + std::size_t{8} * (size.x + 1) * size.y) + (1 << 20);
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(dataOf(bytes), static_cast<int>(bytes.size()), &size.x, &size.y, nullptr, 4),
        stbi_image_free);
    if (!pixels) {
        const char* reason = stbi_failure_reason();
        throw Error(fmt::format("the image is damaged ({})", reason != nullptr ? reason : "no detail"), {name});
    }
    Image image(size.x, size.y);
    std::memcpy(&image.pixels.front().x, pixels.get(), image.pixels.size() * sizeof(Rgba8));
    return image;
}

float srgbToLinear(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

float linearToSrgb(float linear) {
    return linear <= 0.0031308F ? linear * 12.92F : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

} // namespace q3kiln
