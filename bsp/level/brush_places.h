#pragma once

#include "q3kiln/bsp/level.h"

#include <optional>

namespace q3kiln {

/// The place of a brush of the model whose face holds a point of a merged surface. Nothing if the level does not know.
std::optional<MapPlace> brushPlaceAt(const Level& level, const Model& model, const Surface& surface, const Vec3& point,
                                     const Vec3& normal);

/// For a piece that was cut from a merged surface, the place of the brush under its largest triangle.
MapPlace placeOfPiece(const Level& level, const Model& model, const Surface& piece);

} // namespace q3kiln
