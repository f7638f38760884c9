#pragma once

#include "q3kiln/core/math.h"

#include <compare>
#include <span>
#include <vector>

namespace q3kiln {

/// A corner of a triangle that is to be laid flat.
struct UnwrapCorner {
    int point = 0; ///< equal for corners in one place
    DVec3 position{0};
    DVec3 normal{0};
    /// If above zero, edges that bend by fewer degrees are smooth, whatever the normals say.
    float shadeAngle = 0;
    DVec2 ownUv{0};
};

/// Triangles with a place in the plane for each corner. Triangle t has the corners 3t to 3t + 2, and edge c runs from
/// corner c to the next. Corners with the same point and the same place are one vertex.
class FlatMesh {
public:
    using Triangles = std::span<const int>;

    struct VertexKey {
        int point;
        double u;
        double v;
        auto operator<=>(const VertexKey&) const = default;
    };

    /// The corners must outlive it.
    explicit FlatMesh(const std::vector<UnwrapCorner>& corners);

    static int next(int corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
    int triangleCount() const { return static_cast<int>(shapes_.size()); }
    /// The same edge in the triangle that joins it smoothly; -1 at a crease or a border.
    int twin(int edge) const { return twins_[edge]; }
    double length(int edge) const { return glm::distance(corners_[edge].position, corners_[next(edge)].position); }
    double area(int triangle) const { return shapes_[triangle].area; }
    const DVec3& normal(int triangle) const { return shapes_[triangle].normal; }
    VertexKey vertex(int corner) const { return {corners_[corner].point, uv[corner].x, uv[corner].y}; }
    /// Negative if it is turned over.
    double flatArea(int triangle) const;
    /// Whether the edge and its twin lie together.
    bool isClosed(int edge) const;

    /// Gives a triangle its true shape.
    void layAlone(int triangle);
    /// Moves the vertices, but for those in `pinned`, so that the triangles are as near to their true shapes as they
    /// can be (Liu et al., "A Local/Global Approach to Mesh Parameterization", 2008).
    void relax(Triangles triangles, std::span<const VertexKey> pinned = {});

    /// Whether none is turned over, and no length grows or shrinks by more than this factor.
    bool stretchesWithin(Triangles triangles, double factor) const;
    /// Whether a chart lies over itself anywhere near its `moved` triangles. None may be turned over.
    bool overlaps(Triangles moved, Triangles others = {});

    std::vector<DVec2> uv;

private:
    struct Shape {
        DVec3 normal{0};
        double area = 0; ///< 0 for a triangle that is too thin to have a shape
        std::array<DVec2, 3> corners{};
        /// Of the weight of each corner, over the true shape.
        std::array<DVec2, 3> gradients{};
    };

    bool isSmooth(int edge, int other) const;
    /// The derivatives of the places along the two axes of the true shape.
    std::array<DVec2, 2> derivatives(int triangle, const std::array<DVec2, 3>& places) const;
    std::array<DVec2, 3> placesOf(int triangle) const;

    const std::vector<UnwrapCorner>& corners_;
    std::vector<Shape> shapes_;
    std::vector<int> twins_;
    std::vector<char> inChart_; ///< all false between calls
};

} // namespace q3kiln
