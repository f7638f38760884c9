#pragma once

#include "light/baker/rays/lanes.h"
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
    /// The same for points that lie near each other, and so share most of their way down the tree.
    Lanes<int> clustersAt(const LaneVectors& points) const;
    bool maySee(int cluster, int other) const {
        const std::size_t row = static_cast<std::size_t>(cluster) * interior_.rowBytes;
        return (interior_.visibility[row + other / 8] >> (other % 8) & 1) != 0;
    }
    bool maySeeSky(int cluster) const { return cluster < 0 || seesSky_.empty() || seesSky_[cluster]; }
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
    std::vector<bool> seesSky_; ///< for each cluster; empty if all may
};

} // namespace q3kiln
