#pragma once

#include "light/baker/charts/samples.h"

#include <vector>

namespace q3kiln {

/// A wall so thin that one bilinear lookup would read luxels from both sides of it.
struct ThinWall {
    Line middle; ///< with a unit normal
    float halfThickness = 0;
    /// Pairs of points in the open, one on each side.
    std::vector<std::array<Vec2, 2>> crossings;
    /// Pairs of samples: the first is read on the side of the second.
    std::vector<std::pair<std::size_t, std::size_t>> readAcross;
};

/// The thin walls that are tall enough to keep light from spilling over, the longest first.
std::vector<ThinWall> findThinWalls(const Sheet& sheet, const SampleGrid& grid, const std::vector<Barrier>& barriers,
                                    const TracedScene& scene);

/// A sheet's triangle, or a part of one with the same winding.
struct ChartTriangle {
    int source = 0; ///< into Sheet::triangles
    FlatTriangle uv{};
};
using Piece = std::vector<ChartTriangle>;

Piece wholeSheet(const Sheet& sheet);

/// Divides a piece into charts: along thin walls, until each fits `maxSide`, and where that saves much empty space.
/// Triangles are cut only where sharing them out whole would not do.
std::vector<Piece> cutPiece(Piece whole, const std::vector<ThinWall>& walls, int maxSide);

} // namespace q3kiln
