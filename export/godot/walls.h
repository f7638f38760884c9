#pragma once

#include "core/box_index.h"
#include "q3kiln/bsp/level.h"

namespace q3kiln::godot {

/// The brushes of the world that light cannot pass, in the map's space.
class Walls {
public:
    /// Some of them.
    class Near {
    public:
        bool empty() const { return brushes_.empty(); }
        bool hold(const Vec3& point) const;
        /// The middle of the first one on the way, as a share of it. Nothing if the way is clear.
        std::optional<float> between(const Vec3& from, const Vec3& to) const;

    private:
        friend Walls;
        std::vector<const std::vector<Plane>*> brushes_;
    };

    explicit Walls(const Level& level);
    Near near(const Bounds& bounds) const;

private:
    std::vector<std::vector<Plane>> brushes_;
    BoxIndex index_;
};

} // namespace q3kiln::godot
