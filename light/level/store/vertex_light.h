#pragma once

#include "light/level/store/encoded.h"

namespace q3kiln {

/// Stores one slot of a vertex's light, unless its shader keeps its own colours. Alpha is left alone.
void setVertexLight(Vertex& vertex, std::size_t slot, const Rgb8& colour, const SurfaceFacts& facts);

/// Takes a surface's lightmap away and gives it the light of its vertices' receivers. A buried vertex gets the mean.
void storeVertexLight(Surface& surface, int number, const Encoded& encoded, const StoreJob& job);

/// Whether the colours at the corners of a lightmapped surface show it to within the options' tolerance.
bool suitsVertexLight(int number, const Encoded& encoded, const StoreJob& job);

} // namespace q3kiln
