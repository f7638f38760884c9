#pragma once

#include "light/store/encoded.h"

namespace q3kiln {

/// Stores one layer of a vertex's light, unless its shader keeps its own colours. Alpha is left alone.
void setVertexLight(Vertex& vertex, std::size_t place, const Rgb8& colour, const BakeSurface& surface);

/// Takes a surface's lightmap away and gives it the light of its vertices' receivers. A buried vertex gets the mean.
void storeVertexLight(Surface& surface, int number, const Layout& layout, const Solution& solution,
                      const Encoded& encoded, const BakeJob& job);

/// Whether the colours at the corners of a lightmapped surface show it to within the options' tolerance.
bool suitsVertexLight(int number, const Layout& layout, const ChartIndex& index, const Encoded& encoded,
                      const BakeJob& job);

} // namespace q3kiln
