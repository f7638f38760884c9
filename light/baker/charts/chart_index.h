#pragma once

#include "light/baker/charts/sheets.h"

#include <span>

namespace q3kiln {

struct Layout;

/// Three points of a triangle, each as the weights of its corners.
using TrianglePart = std::array<Vec3, 3>;

/// From the triangles of meshes to their places in the charts. It points into its layout, so it is not copied.
class ChartIndex {
public:
    struct Part {
        int chart = 0;
        FlatTriangle uv{};
        /// For borrowed light, whose coordinates do not say where in the triangle the part is.
        const TrianglePart* place = nullptr;
    };

    ChartIndex() = default;
    ChartIndex(ChartIndex&&) = default;
    ChartIndex& operator=(ChartIndex&&) = default;
    ~ChartIndex() = default;
    ChartIndex(const Layout& layout, const std::vector<BakeMesh>& meshes);

    /// The whole triangle in its sheet; null if it is not lightmapped and borrows no light.
    const SheetTriangle* flat(int mesh, int triangle) const { return flat_[firstTriangle_[mesh] + triangle]; }
    /// One, unless the triangle was cut.
    std::span<const Part> parts(int mesh, int triangle) const;

    /// The chart of the part that holds a point of the triangle. There must be a part.
    static int chartAt(std::span<const Part> parts, const Vec2& uv);

private:
    std::vector<int> firstTriangle_;
    std::vector<const SheetTriangle*> flat_;
    std::vector<std::size_t> firstPart_;
    std::vector<Part> parts_;
};

/// The four texels of a bilinear lookup, as indices into a chart's, and their weights.
struct Bilinear {
    std::array<std::size_t, 4> texels{};
    std::array<float, 4> weights{};
};
Bilinear bilinearAt(const LatticeBox& box, const Vec2& uv);

} // namespace q3kiln
