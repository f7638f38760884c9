#pragma once

#include "light/baker/charts/chart_index.h"
#include "light/baker/charts/cutting.h"
#include "q3kiln/core/diagnostics.h"

#include <vector>

namespace q3kiln {

/// A rectangle of texels, and the triangles that are lit by it.
struct Chart {
    int sheet = 0;
    Piece triangles;
    LatticeBox box;
    /// For each texel, its receiver; -1 only where no open part of the triangles reads it.
    std::vector<int> receivers;
};

/// Four receivers at the corners of a square of the lattice, with nothing between them. Light is filtered within
/// cells only, so it never passes a wall. They are in the order of their phases.
using LuxelCell = std::array<int, 4>;

/// A triangle that has no luxels, or a part of one, and where it reads those of a chart.
struct BorrowedTriangle {
    SheetTriangle flat;
    int chart = 0;
    TrianglePart part{};
};

/// The numbers from `first` up to `end`.
struct IndexRange {
    int first = 0;
    int end = 0;

    int size() const { return end - first; }
    template <class T>
    std::span<const T> of(const std::vector<T>& values) const {
        return {values.data() + first, values.data() + end};
    }
};

/// A few thousand receivers of whole sheets, or of vertices. No chart or cell has receivers in two stretches, so each
/// stretch can be filtered on a thread of its own.
struct Stretch {
    IndexRange receivers;
    IndexRange cells;
    IndexRange charts;
};

/// Every point at which the meshes of a scene are lit. It does not depend on the lights.
struct Layout {
    std::vector<Sheet> sheets;
    std::vector<Chart> charts;
    /// Charts that meet in the open share their receivers there, so they have no seam.
    std::vector<Receiver> receivers;
    /// For each receiver, its lattice point; zero for a vertex.
    std::vector<IVec2> latticePoints;
    std::vector<LuxelCell> cells;
    std::vector<Stretch> stretches; ///< of all receivers, in order
    /// A fixed chart cannot be cut under a thin wall. There, the first of each pair is also read on the side of the
    /// second, so it must be no brighter.
    std::vector<std::pair<int, int>> readAcrossWalls;
    /// For each mesh that has no luxels, the receiver of each vertex; -1 for one that is buried.
    std::vector<std::vector<int>> vertexReceivers;
    std::vector<BorrowedTriangle> borrowed;
    std::size_t luxelCount = 0; ///< the receivers before this are luxels, the others vertices
    ChartIndex index;
};

/// Which of the four corners of a cell a lattice point is. Neighbours of different phases take different samples.
inline int phaseOf(const IVec2& latticePoint) {
    return (latticePoint.x & 1) + 2 * (latticePoint.y & 1);
}

/// More than this many texels would take minutes and gigabytes.
constexpr std::size_t kMaxLuxels = std::size_t{1} << 25;
/// Mending the cuts of a longer sheet would take minutes too.
constexpr int kMaxLuxelsAcross = 1 << 14;

/// The square pages that charts are to be packed on.
struct PageFormat {
    int size = 128;
    int padding = 0; ///< texels around each chart that repeat its border

    int maxChartSide() const { return size - 2 * padding; }
};

/// Throws Error if it leaves no room for charts.
void checkPageFormat(const PageFormat& pages);

/// Throws Error if the charts would pass the limits above.
Layout layOut(const TracedScene& scene, const PageFormat& pages, Diagnostics& diagnostics);

} // namespace q3kiln
