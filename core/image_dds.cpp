#include "core/image_dds.h"

#include "core/binary_fields.h"
#include "core/words.h"
#include "q3kiln/core/diagnostics.h"

#include <squish.h>

#include <bit>

namespace q3kiln {
namespace {

constexpr std::size_t kHeaderBytes = 128;

/// Offsets into the file.
enum Field : std::size_t { kHeight = 12, kWidth = 16, kPixelFlags = 80, kFourCc = 84, kBitCount = 88, kMasks = 92 };
constexpr std::uint32_t kHasAlpha = 0x1;
constexpr std::uint32_t kIsRgb = 0x40;

/// squish's name for its blocks; 0 if it has none that squish knows.
int compressionOf(std::string_view bytes) {
    constexpr Word<int> kKinds[] = {{"DXT1", squish::kDxt1},
                                    {"DXT2", squish::kDxt3},
                                    {"DXT3", squish::kDxt3},
                                    {"DXT4", squish::kDxt5},
                                    {"DXT5", squish::kDxt5}};
    return meaningOf(bytes.substr(kFourCc, 4), kKinds, 0);
}

} // namespace

std::optional<DdsHeader> readDdsHeader(std::string_view bytes, const std::string& name) {
    if (!bytes.starts_with("DDS ") || bytes.size() < kHeaderBytes)
        return std::nullopt;
    const std::size_t width = unsignedAt(bytes, kWidth);
    const std::size_t height = unsignedAt(bytes, kHeight);
    const IVec2 size(width, height);
    if (const int compression = compressionOf(bytes); compression != 0)
        return DdsHeader{size,
                         kHeaderBytes + (width + 3) / 4 * ((height + 3) / 4) * (compression == squish::kDxt1 ? 8 : 16)};
    const std::uint32_t bits = unsignedAt(bytes, kBitCount);
    if ((unsignedAt(bytes, kPixelFlags) & kIsRgb) == 0 || (bits != 24 && bits != 32))
        throw Error("this DDS holds neither DXT1, DXT3, DXT5 nor bytes of RGB; save it again as one of those", {name});
    return DdsHeader{size, kHeaderBytes + width * height * (bits / 8)};
}

Image decodeDds(std::string_view bytes, const IVec2& size) {
    Image image(size.x, size.y, Rgba8{255});
    if (const int compression = compressionOf(bytes); compression != 0) {
        squish::DecompressImage(&image.pixels.front().x, size.x, size.y, &bytes[kHeaderBytes], compression);
        return image;
    }
    const std::size_t pixelBytes = unsignedAt(bytes, kBitCount) / 8;
    const int channels = (unsignedAt(bytes, kPixelFlags) & kHasAlpha) != 0 ? 4 : 3;
    for (int channel = 0; channel < channels; ++channel) {
        const std::uint32_t mask = unsignedAt(bytes, kMasks + sizeof mask * channel);
        for (std::size_t i = 0; mask != 0 && i < image.pixels.size(); ++i)
            image.pixels[i][channel] = static_cast<std::uint8_t>(
                (unsignedAt(bytes, kHeaderBytes + i * pixelBytes, pixelBytes) & mask) >> std::countr_zero(mask));
    }
    return image;
}

} // namespace q3kiln
