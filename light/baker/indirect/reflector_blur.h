#pragma once

#include "core/index_groups.h"
#include "light/baker/charts/layout.h"

namespace q3kiln {

/// Lets the light of reflectors spread to their neighbours on a sheet. None is lost, and none passes a wall.
class ReflectorBlur {
public:
    ReflectorBlur() = default;
    /// `byReceiver` gives the reflectors, whose `members` are blocks of `side` units where the luxels are fine enough.
    ReflectorBlur(const Layout& layout, std::span<const int> byReceiver, const IndexGroups& members, float side);

    /// Adds `variance`, in units squared, to each spot's spread along either axis.
    std::vector<Vec3> spread(std::vector<Vec3> light, float variance) const;

private:
    float side_ = 1;
    IndexGroups neighbours_; ///< once for each step of the lattice that leads to them
    std::vector<float> conductances_;
    std::vector<float> luxels_;
};

} // namespace q3kiln
