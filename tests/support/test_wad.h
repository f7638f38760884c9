#pragma once

#include "q3kiln/core/math.h"

#include <string>
#include <utility>
#include <vector>

namespace q3kiln::test {

using NamedBytes = std::vector<std::pair<std::string, std::string>>;

/// Colour i is (i, 255 - i, blue).
std::string palette(int blue);

/// A texture of a WAD, whose left half has one index and whose right half another. With a palette, it is Half-Life's.
std::string mipTexture(const IVec2& size, int left, int right, const std::string& palette = "");
std::string wal(const IVec2& size, int index, const std::string& nextFrame = "", const IVec3& flagsContentsValue = {});

/// `magic` is WAD2 or WAD3. An entry called PALETTE is one.
std::string wad(const std::string& magic, const NamedBytes& textures);
std::string pak(const NamedBytes& files);

} // namespace q3kiln::test
