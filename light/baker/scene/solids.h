#pragma once

#include "q3kiln/light/bake_scene.h"

#include <span>

namespace q3kiln {

/// The places where no light can be, and which of the others may see each other.
class Solids {
public:
    /// A point this near to a solid counts as inside it, so that no sample lies on a wall.
    static constexpr float kMargin = 0.125F;

    /// Grown by the margin.
    using Solid = Interior::Solid;

    explicit Solids(Interior interior);

    /// -1 in a cell where no light can be.
    int clusterAt(const Vec3& point) const { return cellAt(point).cluster; }
    bool isOpen(const Vec3& point) const;
    /// The open point at or next to `point`.
    std::optional<Vec3> openPointNear(const Vec3& point) const;
    /// How far a point is at least from getting out of the solids that hold it.
    float depthAt(const Vec3& point) const;
    bool hasOpenCellIn(const Bounds& box) const;
    /// The solids whose boxes touch `box`, in their order.
    std::vector<const Solid*> near(const Bounds& box) const;

    const Interior& interior() const { return interior_; }

private:
    const Interior::Cell& cellAt(const Vec3& point) const;

    Interior interior_;
};

} // namespace q3kiln
