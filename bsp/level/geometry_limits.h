#pragma once

#include "q3kiln/bsp/level.h"
#include "q3kiln/core/diagnostics.h"

namespace q3kiln {

// A few bytes of a map or a BSP can stand for a great many triangles. These bound them, and are checked before the
// triangles are made. docs/formats.md lists the same numbers.

constexpr std::size_t kMaxPatchVertices = 1 << 22;
constexpr std::size_t kMaxTessPieces = 1 << 21;
constexpr std::size_t kMaxScatterPieces = 1 << 24;
constexpr std::size_t kMaxModelTriangles = 1 << 23;
constexpr std::size_t kMaxSolidModelTriangles = 1 << 20;

/// How many vertices surfaceMesh gives a patch. None for any other surface.
std::size_t patchVertexCount(const Surface& surface, float maxError);

/// Throws Error if `count` is over kMaxPatchVertices.
void checkPatchVertices(std::size_t count, const Location& where);

/// The same for all of a level's patches. No stage cuts them finer than the default here, unless asked to.
void checkPatchVertices(const Level& level, const Location& where, float maxError = 0.25F);

} // namespace q3kiln
