#pragma once

#include "q3kiln/bsp/assets/assets.h"

namespace q3kiln {

/// Whether the texels of an image are meant to show as squares, where no material says: those of a paletted one; and,
/// outside Quake 3, of a small one, or of any in a Godot project whose default filter is the nearest.
bool isPixelArt(std::string_view image, const Assets& assets);

} // namespace q3kiln
