#pragma once

#include "light/baker/indirect/cells.h"
#include "light/baker/indirect/gather.h"

namespace q3kiln {

/// What each reflector sends out, summed over all bounces. It casts no ray: the hits say who sees whom.
/// `light` and `dirt` are what each receiver has before any bounce, and what its light is multiplied by.
std::vector<Vec3> reflectedLight(const std::vector<Vec3>& light, const std::vector<float>& dirt,
                                 const Reflectors& reflectors, const std::vector<TileHits>& hits,
                                 const LuxelCells& cells, const BakeJob& job);

/// What each receiver gets from the reflectors, before dirt.
LightField receiveBounce(const std::vector<Vec3>& reflected, const Reflectors& reflectors,
                         const std::vector<TileHits>& hits, const LuxelCells& cells,
                         std::span<const Receiver> receivers, const BakeJob& job);

} // namespace q3kiln
