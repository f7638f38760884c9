#pragma once

#include "light/solve/direct.h"

namespace q3kiln {

/// A light that gets a shadow map, taken for a point.
struct ShadowLight {
    std::string name;       ///< of its layer
    std::optional<Sun> sun; ///< if it is one
    Vec3 position{0};       ///< if not
    bool operator==(const ShadowLight&) const = default;
};

constexpr std::size_t kMaxShadowMaps = 32;

/// The lights that the options and the level's keys choose. Warns of a name that no light has.
/// Any past kMaxShadowMaps are left out, with a warning too.
std::vector<ShadowLight> shadowLights(const Assets& assets, const BakeJob& job);

} // namespace q3kiln
