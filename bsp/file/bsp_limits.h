#pragma once

#include <cstddef>

namespace q3kiln {

// What decodeBsp refuses. docs/formats.md lists the same numbers.

constexpr std::size_t kMaxBspBytes = (std::size_t{1} << 31) - 4; ///< offsets are signed 32-bit numbers
/// Records may share ranges of another lump, which a Level holds apart. The copies may take kMaxBspExpansion times
/// the file's size, plus kBspExpansionSlack bytes.
constexpr std::size_t kMaxBspExpansion = 16;
constexpr std::size_t kBspExpansionSlack = std::size_t{32} << 20;
constexpr std::size_t kMaxFoliageCorners = std::size_t{3} << 23; ///< of all its copies
constexpr int kMaxTreeDepth = 4096;
constexpr int kMaxBspPatchSide = 129;
constexpr float kMaxBspCoordinate = 1e9F;
constexpr int kMaxExternalPages = 4096;
/// In the lightmaps that come from image files, or from the lump of styles.
constexpr std::size_t kMaxExternalTexels = std::size_t{1} << 28;

} // namespace q3kiln
