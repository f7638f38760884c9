#include "bsp/assets/paletted_image.h"

#include "core/binary_fields.h"

#include <fmt/core.h>

#include <algorithm>

namespace q3kiln {
namespace {

/// docs/formats.md lists it.
constexpr std::size_t kMaxSide = 8192;
constexpr std::size_t kPaletteBytes = 768;
constexpr std::size_t kMipmaps = 4;

std::string_view piece(std::string_view bytes, std::string_view what, std::size_t offset, std::size_t size,
                       const std::string& name) {
    if (offset > bytes.size() || size > bytes.size() - offset)
        throw Error(fmt::format("the file is cut short: its {} would end at byte {}, and it has {}", what,
                                offset + size, bytes.size()),
                    {name});
    return bytes.substr(offset, size);
}

/// Colours that `rgb` has no room for are black.
Palette paletteOf(std::string_view rgb) {
    Palette palette{};
    for (std::size_t i = 0; i < rgb.size() / 3; ++i)
        palette[i] = Rgb8(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
    return palette;
}

/// Both formats give a width, a height and the offsets of four mipmaps, after a name of their own length.
struct Mipmaps {
    Mipmaps(std::string_view bytes, std::size_t nameBytes, std::size_t headerBytes, const std::string& name)
        : fields(piece(bytes, "header", 0, headerBytes, name).substr(nameBytes)), width(unsignedAt(fields, 0)),
          height(unsignedAt(fields, 4)) {
        if (std::min(width, height) < 1 || std::max(width, height) > kMaxSide)
            throw Error(fmt::format("the texture is {} x {}, and each side must be 1 to {}", width, height, kMaxSide),
                        {name});
        if (offset(0) < headerBytes)
            throw Error("the texture has a name and a size, but no pixels", {name});
        const std::string_view pixels = piece(bytes, "pixels", offset(0), size(0), name);
        image.indices = {static_cast<int>(width), static_cast<int>(height)};
        std::ranges::copy(pixels, image.indices.pixels.begin());
    }

    std::size_t offset(std::size_t level) const { return unsignedAt(fields, 8 + 4 * level); }
    std::size_t size(std::size_t level) const { return (width >> level) * (height >> level); }

    std::string_view fields;
    std::size_t width;
    std::size_t height;
    PalettedImage image;
};

} // namespace

Palette decodePalette(std::string_view bytes, const std::string& name) {
    constexpr std::size_t kPcxHeaderBytes = 128;
    const bool isPcx = bytes.size() > kPcxHeaderBytes + kPaletteBytes && bytes.starts_with('\x0A');
    if (!isPcx && bytes.size() != kPaletteBytes)
        throw Error(
            fmt::format("a palette has {} bytes or is a PCX image, and this has {}", kPaletteBytes, bytes.size()),
            {name});
    const std::size_t start = bytes.size() - kPaletteBytes;
    if (isPcx && bytes[start - 1] != '\x0C')
        throw Error("the PCX image is cut short, or has no palette of 256 colours", {name});
    return paletteOf(bytes.substr(start));
}

PalettedImage decodeMipTexture(std::string_view bytes, bool hasPalette, const std::string& name) {
    Mipmaps mipmaps(bytes, 16, 40, name);
    if (hasPalette) {
        std::size_t end = mipmaps.offset(0);
        for (std::size_t level = 0; level < kMipmaps; ++level)
            end += mipmaps.size(level);
        const std::size_t colours = unsignedAt(piece(bytes, "mipmaps", end, 2, name), 0, 2);
        if (colours < 1 || colours > std::tuple_size_v<Palette>)
            throw Error(fmt::format("the texture's palette has {} colours, and must have 1 to 256", colours), {name});
        mipmaps.image.palette = paletteOf(piece(bytes, "palette", end + 2, 3 * colours, name));
    }
    return std::move(mipmaps.image);
}

Wal decodeWal(std::string_view bytes, const std::string& name) {
    Mipmaps mipmaps(bytes, 32, 100, name);
    for (std::size_t level = 1; level < kMipmaps; ++level)
        piece(bytes, "mipmaps", mipmaps.offset(level), mipmaps.size(level), name);
    return {std::move(mipmaps.image),
            std::string(nameAt(bytes, 56, 32)),
            {.contents = static_cast<std::uint32_t>(unsignedAt(bytes, 92)),
             .flags = static_cast<std::uint32_t>(unsignedAt(bytes, 88)),
             .value = static_cast<float>(static_cast<std::int32_t>(unsignedAt(bytes, 96)))}};
}

} // namespace q3kiln
