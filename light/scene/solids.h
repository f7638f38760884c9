#pragma once

#include "light/trace/ray_scene.h"
#include "q3kiln/bsp/assets/assets.h"
#include "q3kiln/bsp/level.h"

#include <vector>

namespace q3kiln {

/// The places where no light can be: the world's opaque brushes, detail too, and the void. The level must outlive it.
class Solids {
public:
    /// A point this near to a brush counts as inside it, so that no sample lies on a wall.
    static constexpr float kMargin = 0.125F;

    struct Solid {
        Bounds bounds;
        std::vector<Plane> planes; ///< facing outward, moved out by the margin; none if the brush is not opaque
    };

    Solids(const Level& level, const Assets& assets);

    /// The vis cluster of a point; -1 in solid leaves and the void.
    int clusterAt(const Vec3& point) const;
    bool isOpen(const Vec3& point) const;
    /// How far a point is at least from getting out of the brushes that hold it.
    float depthAt(const Vec3& point) const;
    bool hasOpenLeafIn(const Bounds& box) const;
    /// The opaque brushes whose boxes touch `box`, in the level's order.
    std::vector<const Solid*> near(const Bounds& box) const;

private:
    const Level& level_;
    std::vector<Solid> solids_; ///< one for each brush
};

/// The walls between open leaves and solid ones, facing the open side. They stop light where no face is drawn.
/// They lie a little inside the solid, so that a drawn face is always hit first.
/// Walls that are covered by flat surfaces for which `blocks` is true are left out.
std::vector<Triangle> solidHull(const Level& level, const std::vector<bool>& blocks);

} // namespace q3kiln
