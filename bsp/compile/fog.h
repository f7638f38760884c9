#pragma once

#include "bsp/compile/parts.h"

namespace q3kiln {

/// The world's fog brushes. The solids must outlive it.
class FogVolumes {
public:
    /// Warns of each volume past the engine's limit, and leaves it clear. `global`, which may be null, fills all that
    /// they leave, with no brush.
    FogVolumes(const std::vector<Solid>& world, const Shader* global, const Map& map, Diagnostics& diagnostics);

    struct Part {
        Winding winding;
        int fog = -1;
    };
    /// A surface has one fog, so a face is cut where it leaves one.
    std::vector<Part> cut(Winding winding) const;
    /// For what cannot be cut: the first fog that `bounds` reaches into, or else the global one, or -1.
    int around(const DBounds& bounds) const;
    /// `level` must already have the world's brushes, in the order of their solids.
    std::vector<Fog> records(const Level& level) const;

private:
    /// The fog outside every brush; -1 if there is none.
    int outside() const { return global_ != nullptr ? static_cast<int>(solids_.size()) : -1; }

    const std::vector<Solid>& world_;
    const Shader* global_;
    std::vector<int> solids_;
};

} // namespace q3kiln
