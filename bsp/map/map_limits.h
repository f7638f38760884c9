#pragma once

#include <cstddef>

namespace q3kiln {

// What parseMap refuses. docs/formats.md lists the same numbers.

constexpr std::size_t kMaxMapBytes = std::size_t{1} << 29;
constexpr std::size_t kMaxMapEntities = 1 << 18;
constexpr std::size_t kMaxMapBrushes = 1 << 20; ///< in the whole map, patches included
constexpr std::size_t kMaxEntityKeys = 4096;
constexpr std::size_t kMaxBrushFaces = 1024;
constexpr std::size_t kMaxTextureNameBytes = 1024;
constexpr int kMaxMapPatchSide = 255; ///< the compiler splits what the engine could not take
constexpr std::size_t kMaxGroupDepth = 256;
/// For the points that define planes, which may lie far outside their brush.
constexpr double kMaxMapCoordinate = 1e9;

} // namespace q3kiln
