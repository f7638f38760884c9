#pragma once

#include "bsp/assets/wal_flags.h"

#include <array>

namespace q3kiln {

using Palette = std::array<Rgb8, 256>;

/// The last 32 colours of Quake's palette show at full brightness in any light.
constexpr int kFirstFullbright = 224;
/// A hole, in a WAL and in a texture whose name starts with {.
constexpr int kClearIndex = 255;

const Palette& quakePalette();

struct PalettedImage {
    BasicImage<std::uint8_t> indices;
    std::optional<Palette> palette; ///< if it carries one
};

struct Wal {
    PalettedImage image;
    std::string nextFrame; ///< without "textures/"; empty if it is not animated
    WalFlags flags;
};

// Each throws Error, naming `name`, if the file is cut short, damaged or over a limit.

/// A palette.lmp, or a PCX image of 256 colours.
Palette decodePalette(std::string_view bytes, const std::string& name);
/// A texture of a WAD. Half-Life's have a palette after their mipmaps.
PalettedImage decodeMipTexture(std::string_view bytes, bool hasPalette, const std::string& name);
Wal decodeWal(std::string_view bytes, const std::string& name);

} // namespace q3kiln
