#pragma once

#include "q3kiln/bsp/level.h"
#include "q3kiln/core/winding.h"

#include <array>

namespace q3kiln {

/// A side of a brush that has an area, which a bevel has not.
struct BrushFace {
    BrushSide side;
    Winding winding;
};

/// The faces of a level's brushes, and the points by which a map can name their planes.
class BrushShapes {
public:
    explicit BrushShapes(const Level& level);

    /// Empty for a brush with no volume.
    const std::vector<BrushFace>& facesOf(int brush) const { return faces_[brush]; }

    /// Three points of the plane of a face, clockwise from its front. Brushes that meet on a plane get the same three,
    /// so that no crack opens between them. They are on the editor's grid if any corners on that plane are.
    std::array<DVec3, 3> pointsOn(int plane) const;

private:
    struct Span {
        std::array<DVec3, 3> points{};
        double merit = 0;
    };

    void offer(const BrushFace& face);

    const Level& level_;
    std::vector<std::vector<BrushFace>> faces_;
    std::vector<int> twins_; ///< for each plane, the first that lies where it does, facing either way
    std::vector<Span> spans_;
};

} // namespace q3kiln
